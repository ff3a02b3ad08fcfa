/* check replicas; if availability_groups, !azure */
-- A replica's name is hidden from an account without VIEW ANY DEFINITION.
SELECT 'replication_lag' AS kind, 'replica ' + COALESCE(r.replica_server_name, CAST(s.replica_id AS varchar(36))) AS subject, s.secondary_lag_seconds AS value,
  'See log_send_queue_size and redo_queue_size in sys.dm_hadr_database_replica_states.' AS remedy
FROM sys.dm_hadr_database_replica_states s LEFT JOIN sys.availability_replicas r ON r.replica_id = s.replica_id
WHERE s.database_id = DB_ID() AND s.secondary_lag_seconds IS NOT NULL

/* check replicas; if availability_groups, !azure */
SELECT 'critical' AS severity,
  'replica ' + COALESCE(r.replica_server_name, CAST(s.replica_id AS varchar(36))) + CASE WHEN s.is_suspended = 1 THEN ' is suspended' ELSE ' is not synchronizing' END AS finding,
  CASE WHEN s.is_suspended = 1 THEN 'Mend the cause, then run there: ALTER DATABASE … SET HADR RESUME;' ELSE 'Check that replica and its link.' END AS next_step
FROM sys.dm_hadr_database_replica_states s LEFT JOIN sys.availability_replicas r ON r.replica_id = s.replica_id
WHERE s.database_id = DB_ID() AND (s.is_suspended = 1 OR s.synchronization_state = 0)

/* check replicas; if azure */
SELECT 'replication_lag' AS kind, 'replica ' + partner_server AS subject, replication_lag_sec AS value,
  'Give the secondary the same service tier as the primary.' AS remedy
FROM sys.dm_geo_replication_link_status WHERE replication_lag_sec IS NOT NULL

/* check log reuse; needs definition */
SELECT 'notice' AS severity, 'the transaction log cannot be reused until ' + log_reuse_wait_desc + ' catches up' AS finding
FROM sys.databases WHERE name = DB_NAME() AND log_reuse_wait IN (5, 6, 9)
