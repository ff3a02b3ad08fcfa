-- Once the table of digests is full, all further kinds of statement are summed in one row without a digest.
SELECT MIN(enabled = 'YES') AS digests,
  (SELECT SUM(count_star) FROM performance_schema.events_statements_summary_by_digest WHERE schema_name IS NULL AND digest IS NULL) AS unsummed
FROM performance_schema.setup_consumers
WHERE name IN ('global_instrumentation', 'statements_digest')
