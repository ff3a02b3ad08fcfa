SELECT REPLACE(digest_text, '`', '') AS statement, count_star AS calls, sum_timer_wait / 1e9 AS total_millis,
  CONCAT(sum_rows_examined, ' rows read for ', sum_rows_sent + sum_rows_affected) AS detail
FROM performance_schema.events_statements_summary_by_digest
WHERE (schema_name = DATABASE() OR DATABASE() IS NULL) AND digest_text IS NOT NULL
ORDER BY sum_timer_wait DESC LIMIT 20
