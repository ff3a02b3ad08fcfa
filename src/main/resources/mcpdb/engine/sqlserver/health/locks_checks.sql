/* check sessions; also activity */
-- Without VIEW SERVER STATE, sys.dm_exec_connections fails; the other views would show this session alone, which reads as healthy.
-- The wait names its object by id, since OBJECT_NAME would queue behind a schema lock.
SELECT s.session_id AS id, s.login_name AS user_name, s.program_name AS application, s.host_name AS host,
  CASE WHEN r.session_id IS NOT NULL THEN 'running' WHEN s.open_transaction_count > 0 THEN 'idle_in_transaction' ELSE 'idle' END AS state,
  DATEDIFF_BIG(millisecond, COALESCE(r.start_time, s.last_request_end_time, s.login_time), GETDATE()) / 1000.0 AS seconds,
  DATEDIFF_BIG(millisecond, x.began, GETDATE()) / 1000.0 AS transaction_seconds,
  SUBSTRING(q.text, COALESCE(r.statement_start_offset, 0) / 2 + 1,
    CASE WHEN r.statement_end_offset > r.statement_start_offset THEN (r.statement_end_offset - r.statement_start_offset) / 2 + 1 ELSE 8000 END) AS statement,
  -- -4 and -5 stand for a latch whose owner is not tracked, as in any ordinary read of a page.
  CASE WHEN r.blocking_session_id = -2 THEN '["-2 (an orphaned distributed transaction)"]' WHEN r.blocking_session_id = -3 THEN '["-3 (a deferred recovery)"]'
    WHEN r.blocking_session_id > 0 AND r.blocking_session_id <> s.session_id THEN '["' + CAST(r.blocking_session_id AS varchar(10)) + '"]' END AS blocked_by,
  CASE WHEN r.wait_type LIKE 'LCK%' THEN
    CASE WHEN r.wait_resource LIKE 'KEY:%' OR r.wait_resource LIKE 'RID:%' OR r.wait_resource LIKE 'XACT:%' THEN 'a row lock'
      WHEN r.wait_resource LIKE 'PAGE:%' THEN 'a page lock' WHEN r.wait_resource LIKE 'OBJECT:%' THEN 'a table lock' ELSE 'a lock' END
    + ' (' + r.wait_type + ')' ELSE r.wait_type END AS waits_for,
  'KILL ' + CAST(s.session_id AS varchar(10)) + ';' AS stop_command
FROM sys.dm_exec_sessions s
JOIN sys.dm_exec_connections c ON c.session_id = s.session_id AND c.parent_connection_id IS NULL
LEFT JOIN sys.dm_exec_requests r ON r.session_id = s.session_id
LEFT JOIN (SELECT st.session_id, MIN(t.transaction_begin_time) AS began FROM sys.dm_tran_session_transactions st
  JOIN sys.dm_tran_active_transactions t ON t.transaction_id = st.transaction_id GROUP BY st.session_id) x ON x.session_id = s.session_id
OUTER APPLY sys.dm_exec_sql_text(COALESCE(r.sql_handle, c.most_recent_sql_handle)) q
WHERE s.is_user_process = 1 AND s.session_id <> @@SPID
  AND NOT (s.program_name = 'mcp-db-server' AND r.session_id IS NOT NULL AND r.total_elapsed_time < 1000 AND q.text LIKE '%sys.%')

