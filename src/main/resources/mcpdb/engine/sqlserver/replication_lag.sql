-- A replica's name is hidden from an account without VIEW ANY DEFINITION.
SELECT 'replication_lag' AS kind, 'replica ' + COALESCE(r.replica_server_name, CAST(s.replica_id AS varchar(36))) AS subject, s.secondary_lag_seconds AS value,
  'See log_send_queue_size and redo_queue_size in sys.dm_hadr_database_replica_states.' AS remedy
FROM sys.dm_hadr_database_replica_states s LEFT JOIN sys.availability_replicas r ON r.replica_id = s.replica_id
WHERE s.database_id = DB_ID() AND s.secondary_lag_seconds IS NOT NULL
