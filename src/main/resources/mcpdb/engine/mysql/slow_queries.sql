-- A digest has spaces around every sign. Reads of the catalog, ours among them, are left out.
SELECT REPLACE(REPLACE(REPLACE(REPLACE(REPLACE(digest_text, '`', ''), ' . ', '.'), ' ,', ','), '( ', '('), ' )', ')') AS statement,
  count_star AS calls, sum_timer_wait / 1e9 AS total_millis,
  CONCAT('rows: ', sum_rows_examined, ' read, ', sum_rows_sent, ' sent') AS detail
FROM performance_schema.events_statements_summary_by_digest
WHERE (schema_name = DATABASE() OR DATABASE() IS NULL) AND digest_text NOT REGEXP '`(information|performance)_schema`'
ORDER BY sum_timer_wait DESC LIMIT 20
