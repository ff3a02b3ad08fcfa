SELECT 'connections' AS kind, 'connections' AS subject, COUNT(*) AS value, @@MAX_CONNECTIONS AS limit_value,
  'Shrink the applications'' pools.' AS remedy
FROM sys.dm_exec_sessions WHERE is_user_process = 1
