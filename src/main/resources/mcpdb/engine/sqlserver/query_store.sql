-- Durations are in microseconds.
SELECT LEFT(t.query_sql_text, 1000) AS statement, w.calls, w.total_millis, CAST(CAST(w.page_reads / w.calls AS bigint) AS varchar(20)) + ' pages read a call' AS detail
FROM (
  SELECT TOP (20) MIN(q.query_text_id) AS query_text_id, SUM(r.count_executions) AS calls,
    SUM(r.avg_duration * r.count_executions) / 1000 AS total_millis, SUM(r.avg_logical_io_reads * r.count_executions) AS page_reads
  FROM sys.query_store_runtime_stats r
  JOIN sys.query_store_plan p ON p.plan_id = r.plan_id
  JOIN sys.query_store_query q ON q.query_id = p.query_id
  WHERE r.last_execution_time > DATEADD(hour, -24, SYSDATETIMEOFFSET()) AND r.count_executions > 0 AND q.is_internal_query = 0
  GROUP BY q.query_hash ORDER BY total_millis DESC
) w JOIN sys.query_store_query_text t ON t.query_text_id = w.query_text_id
