/* check connections */
SELECT 'connections' AS kind, 'connections' AS subject, COUNT(*) AS value, @@MAX_CONNECTIONS AS limit_value,
  'Shrink the applications'' pools.' AS remedy
FROM sys.dm_exec_connections WHERE parent_connection_id IS NULL

/* check workers and memory grants */
SELECT 'critical' AS severity, CAST(SUM(work_queue_count) AS varchar(20)) + ' requests wait for a worker thread (THREADPOOL), so new connections hang' AS finding,
  'End the blocking chain that holds the workers: see the locks topic.' AS next_step
FROM sys.dm_os_schedulers WHERE status = 'VISIBLE ONLINE' HAVING SUM(work_queue_count) >= 10
UNION ALL
SELECT 'warning', CAST(SUM(runnable_tasks_count) AS varchar(20)) + ' tasks wait for one of ' + CAST(COUNT(*) AS varchar(10)) + ' processors', 'See slow_queries for the statements that take the most time.'
FROM sys.dm_os_schedulers WHERE status = 'VISIBLE ONLINE' HAVING SUM(runnable_tasks_count) >= 10 * COUNT(*)
UNION ALL
SELECT 'warning', CAST(COUNT(*) AS varchar(10)) + ' statements wait for a memory grant (RESOURCE_SEMAPHORE)', 'Find the largest grants in sys.dm_exec_query_memory_grants, and update their tables'' statistics.'
FROM sys.dm_exec_query_memory_grants WHERE grant_time IS NULL AND wait_time_ms > 1000 HAVING COUNT(*) > 0
