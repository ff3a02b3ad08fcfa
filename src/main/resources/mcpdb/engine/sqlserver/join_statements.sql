SELECT TOP (500) LEFT(t.query_sql_text, 4000) AS body, w.calls
FROM (
  SELECT q.query_text_id, SUM(r.count_executions) AS calls
  FROM sys.query_store_runtime_stats r
  JOIN sys.query_store_plan p ON p.plan_id = r.plan_id
  JOIN sys.query_store_query q ON q.query_id = p.query_id
  WHERE r.last_execution_time > DATEADD(hour, -24, SYSDATETIMEOFFSET()) AND q.is_internal_query = 0
  GROUP BY q.query_text_id
) w JOIN sys.query_store_query_text t ON t.query_text_id = w.query_text_id
WHERE t.query_sql_text LIKE '%JOIN%' ORDER BY w.calls DESC
