SELECT 'warning' AS severity, 'replication slot ' || slot_name || ' is inactive and keeps WAL from being removed' AS finding,
  E'Restart its consumer or, if that is gone for good, run:\nSELECT pg_drop_replication_slot(' || quote_literal(slot_name) || ');' AS next_step
FROM pg_replication_slots WHERE NOT active AND restart_lsn IS NOT NULL
UNION ALL
SELECT 'critical', 'this replica is not streaming from its primary', 'Check primary_conninfo and the server''s log.'
WHERE pg_is_in_recovery() AND pg_last_wal_receive_lsn() IS NOT NULL AND NOT EXISTS (SELECT FROM pg_stat_wal_receiver)
UNION ALL
SELECT 'unchecked', 'the lag of replicas is hidden from this account', 'GRANT pg_read_all_stats TO <this account>;'
WHERE EXISTS (SELECT FROM pg_stat_replication WHERE state IS NULL)
