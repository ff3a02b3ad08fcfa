SELECT 'critical' AS severity,
  'replica ' + COALESCE(r.replica_server_name, CAST(s.replica_id AS varchar(36))) + CASE WHEN s.is_suspended = 1 THEN ' is suspended' ELSE ' is not synchronizing' END AS finding,
  CASE WHEN s.is_suspended = 1 THEN 'Mend the cause, then run there: ALTER DATABASE … SET HADR RESUME;' ELSE 'Check that replica and its link.' END AS next_step
FROM sys.dm_hadr_database_replica_states s LEFT JOIN sys.availability_replicas r ON r.replica_id = s.replica_id
WHERE s.database_id = DB_ID() AND (s.is_suspended = 1 OR s.synchronization_state = 0)
