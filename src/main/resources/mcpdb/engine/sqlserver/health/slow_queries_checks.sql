/* check statements; if query_store */
-- Durations are in microseconds. Reads of the catalog are this program's own, or another tool's.
SELECT TOP (${most}) w.id, CASE WHEN ${seconds} = 0 THEN t.query_sql_text END AS statement, w.calls, w.total_millis, w.pages_read, w.rows_returned, w.seconds_ago
FROM (
  SELECT CONVERT(varchar(18), q.query_hash, 1) AS id, MIN(q.query_text_id) AS query_text_id, SUM(r.count_executions) AS calls,
    SUM(r.avg_duration * r.count_executions) / 1000 AS total_millis, SUM(r.avg_logical_io_reads * r.count_executions) AS pages_read,
    SUM(r.avg_rowcount * r.count_executions) AS rows_returned, DATEDIFF(second, MAX(r.last_execution_time), SYSDATETIMEOFFSET()) AS seconds_ago
  FROM sys.query_store_runtime_stats r
  JOIN sys.query_store_plan p ON p.plan_id = r.plan_id
  JOIN sys.query_store_query q ON q.query_id = p.query_id
  WHERE r.last_execution_time > DATEADD(hour, -24, SYSDATETIMEOFFSET()) AND r.count_executions > 0 AND q.is_internal_query = 0
  GROUP BY q.query_hash
) w JOIN sys.query_store_query_text t ON t.query_text_id = w.query_text_id
WHERE w.id IN (${ids}) OR (${by_id} = 0 AND t.query_sql_text NOT LIKE '% sys.%')
ORDER BY w.total_millis DESC

/* check statements; if query_store */
SELECT 'this time yesterday, by Query Store' AS since, 86400 AS seconds FROM sys.database_query_store_options

/* check statements; if query_store */
SELECT 'unchecked' AS severity, 'new statements: Query Store is ' + actual_state_desc + ', and records none' AS finding,
  'Raise its MAX_STORAGE_SIZE_MB, and set OPERATION_MODE = READ_WRITE.' AS next_step
FROM sys.database_query_store_options WHERE desired_state = 2 AND actual_state <> 2 AND readonly_reason & 8 = 0

/* check statements; if !query_store */
-- Statements that differ only in literals share a query_hash. Times are in microseconds, and offsets in bytes.
SELECT TOP (${most}) w.id, CASE WHEN ${seconds} = 0 THEN SUBSTRING(q.text, w.statement_start_offset / 2 + 1,
    CASE WHEN w.statement_end_offset > w.statement_start_offset THEN (w.statement_end_offset - w.statement_start_offset) / 2 + 1 ELSE 1000000 END) END AS statement,
  w.calls, w.total_millis, w.pages_read, w.rows_returned, w.seconds_ago
FROM (
  SELECT CONVERT(varchar(18), s.query_hash, 1) AS id, s.sql_handle, s.statement_start_offset, s.statement_end_offset,
    SUM(s.execution_count) OVER (PARTITION BY s.query_hash) AS calls,
    SUM(s.total_elapsed_time) OVER (PARTITION BY s.query_hash) / 1000.0 AS total_millis,
    SUM(s.total_logical_reads) OVER (PARTITION BY s.query_hash) AS pages_read,
    SUM(s.total_rows) OVER (PARTITION BY s.query_hash) AS rows_returned,
    DATEDIFF(second, MAX(s.last_execution_time) OVER (PARTITION BY s.query_hash), GETDATE()) AS seconds_ago,
    ROW_NUMBER() OVER (PARTITION BY s.query_hash ORDER BY s.total_elapsed_time DESC) AS place
  FROM sys.dm_exec_query_stats s CROSS APPLY sys.dm_exec_plan_attributes(s.plan_handle) a
  WHERE a.attribute = 'dbid' AND CAST(a.value AS int) = DB_ID() AND s.execution_count > 0
) w CROSS APPLY sys.dm_exec_sql_text(w.sql_handle) q
WHERE w.place = 1 AND (w.id IN (${ids}) OR (${by_id} = 0 AND q.text NOT LIKE '% sys.%')) ORDER BY w.total_millis DESC

/* check statements; if !query_store */
SELECT 'the server started, as far as the plan cache remembers' AS since, DATEDIFF(second, sqlserver_start_time, GETDATE()) AS seconds FROM sys.dm_os_sys_info
