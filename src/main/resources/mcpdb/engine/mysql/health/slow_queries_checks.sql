/* check statements; if instrumented */
-- Reads of the catalog and the statements around a read are this program's own, or another tool's.
SELECT LEFT(digest, 16) AS id, IF(${seconds} > 0, '', MAX(COALESCE(IF(${by_id}, ${sample}, NULL), digest_text))) AS statement,
  SUM(count_star) AS calls, SUM(sum_timer_wait) / 1e9 AS total_millis, SUM(sum_lock_time) / 1e9 AS lock_millis, SUM(sum_rows_examined) AS rows_read, SUM(sum_rows_sent) + SUM(sum_rows_affected) AS rows_returned,
  GREATEST(0, TIMESTAMPDIFF(SECOND, MAX(last_seen), NOW())) AS seconds_ago,
  CONCAT_WS(', ', CONCAT(NULLIF(SUM(sum_no_index_used), 0), ' without an index'), CONCAT(NULLIF(SUM(sum_created_tmp_disk_tables), 0), ' temporary tables on disk'),
    CONCAT(NULLIF(SUM(sum_errors), 0), ' failed')) AS detail
FROM performance_schema.events_statements_summary_by_digest
WHERE (schema_name = DATABASE() OR DATABASE() IS NULL) AND digest IS NOT NULL
  AND IF(${by_id}, LEFT(digest, 16) IN (${ids}),
    digest_text NOT REGEXP '(information|performance)_schema|innodb_index_stats|^(SHOW|SET|EXPLAIN|ANALYZE FORMAT|START TRANSACTION|ROLLBACK|KILL|SELECT @@|SELECT .?VERSION)|AS .?(figures_schema|limit_value)')
GROUP BY digest ORDER BY total_millis DESC LIMIT ${most}

/* check statements; if instrumented */
SELECT 'the server started' AS since, variable_value AS seconds FROM {status} WHERE variable_name = 'Uptime'

/* check statements; if instrumented */
-- Once the table of digests is full, all further kinds of statement are summed in one row without a digest.
SELECT 'unchecked' AS severity, 'statements: the server does not sum them up' AS finding,
  'UPDATE performance_schema.setup_consumers SET enabled = ''YES'' WHERE name IN (''global_instrumentation'', ''statements_digest'');' AS next_step
FROM performance_schema.setup_consumers WHERE name IN ('global_instrumentation', 'statements_digest') AND enabled = 'NO'
UNION
SELECT 'unchecked', 'statements: the server''s table of them is full, so new kinds are missing from it', 'TRUNCATE performance_schema.events_statements_summary_by_digest;'
FROM performance_schema.events_statements_summary_by_digest WHERE schema_name IS NULL AND digest IS NULL AND count_star > 0

/* check failing statements; if instrumented */
SELECT 'warning' AS severity, CONCAT(sum_errors, ' of ', count_star, ' calls since the start have failed, and the last call was ', TIMESTAMPDIFF(SECOND, last_seen, NOW()), ' s ago: ') AS finding,
  LEFT(digest_text, 200) AS statement, 'The application''s log has the error.' AS next_step
FROM performance_schema.events_statements_summary_by_digest
WHERE (schema_name = DATABASE() OR DATABASE() IS NULL) AND sum_errors >= GREATEST(10, count_star / 2) AND last_seen > NOW() - INTERVAL 10 MINUTE
  AND digest_text REGEXP '^(SELECT|INSERT|UPDATE|DELETE|REPLACE|CALL)' AND digest_text NOT REGEXP '(information|performance)_schema|`mysql`'
ORDER BY sum_errors DESC LIMIT 2

/* check the performance schema; also indexes; if !instrumented */
-- Switched off, it has empty tables, which would read as nothing found.
SELECT 'unchecked' AS severity, 'statements and index use: the performance schema is off' AS finding,
  'Set performance_schema=ON in the server''s configuration, and restart it.' AS next_step
