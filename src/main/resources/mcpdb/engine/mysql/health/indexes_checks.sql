/* check index use; if instrumented */
SELECT NULLIF(object_schema, DATABASE()) AS table_schema, object_name AS table_name, index_name AS name, count_read AS scans, NULL AS bytes,
  'the server started, or since the table was altered' AS since, (SELECT variable_value FROM {status} WHERE variable_name = 'Uptime') AS seconds
FROM performance_schema.table_io_waits_summary_by_index_usage
WHERE {own object_schema} AND index_name IS NOT NULL
  AND (SELECT enabled FROM performance_schema.setup_instruments WHERE name = 'wait/io/table/sql/handler') = 'YES'
