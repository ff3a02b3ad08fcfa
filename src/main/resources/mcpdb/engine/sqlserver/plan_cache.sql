-- Statements that differ only in literals share a query_hash. Times are in microseconds, and offsets in bytes.
SELECT TOP (20) SUBSTRING(q.text, w.statement_start_offset / 2 + 1,
    CASE WHEN w.statement_end_offset > w.statement_start_offset THEN (w.statement_end_offset - w.statement_start_offset) / 2 + 1 ELSE 1000 END) AS statement,
  w.calls, w.total_millis, CAST(w.page_reads / w.calls AS varchar(20)) + ' pages read a call' AS detail
FROM (
  SELECT s.sql_handle, s.statement_start_offset, s.statement_end_offset,
    SUM(s.execution_count) OVER (PARTITION BY s.query_hash) AS calls,
    SUM(s.total_elapsed_time) OVER (PARTITION BY s.query_hash) / 1000.0 AS total_millis,
    SUM(s.total_logical_reads) OVER (PARTITION BY s.query_hash) AS page_reads,
    ROW_NUMBER() OVER (PARTITION BY s.query_hash ORDER BY s.total_elapsed_time DESC) AS place
  FROM sys.dm_exec_query_stats s CROSS APPLY sys.dm_exec_plan_attributes(s.plan_handle) a
  WHERE a.attribute = 'dbid' AND CAST(a.value AS int) = DB_ID() AND s.execution_count > 0
) w CROSS APPLY sys.dm_exec_sql_text(w.sql_handle) q
WHERE w.place = 1 ORDER BY w.total_millis DESC
