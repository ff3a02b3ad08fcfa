SELECT 'replication_lag' AS kind, 'replica ' || concat_ws(' ', application_name, host(client_addr)) AS subject,
  coalesce(extract(epoch FROM replay_lag), 0) AS value, 'Check the replica''s load and the link to it.' AS remedy
FROM pg_stat_replication WHERE state IS NOT NULL
UNION ALL
SELECT 'replication_lag', 'this replica',
  CASE WHEN pg_last_wal_receive_lsn() = pg_last_wal_replay_lsn() THEN 0
    ELSE extract(epoch FROM clock_timestamp() - pg_last_xact_replay_timestamp()) END,
  'Look for a long query here that holds replay back.'
WHERE pg_is_in_recovery()
