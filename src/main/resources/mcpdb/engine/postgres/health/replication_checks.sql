/* check standbys; if !replica */
SELECT 'critical' AS severity,
  'commits hang: synchronous_standby_names is ' || quote_literal(names) || ', which needs ' || needed || ' synchronous standby, and ' || present || ' is connected; '
    || (SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'SyncRep') || ' waiting now' AS finding,
  E'Bring the standby back or, accepting that a failover can lose commits, run:\nALTER SYSTEM SET synchronous_standby_names = '''';\nSELECT pg_reload_conf();' AS next_step
FROM current_setting('synchronous_standby_names') names,
  LATERAL (SELECT coalesce(substring(names FROM '(\d+)\s*\(')::int, 1), (SELECT count(*) FROM pg_stat_replication WHERE sync_state IN ('sync', 'quorum') OR state IS NULL)) s (needed, present)
WHERE names <> '' AND present < needed
UNION ALL
SELECT 'warning', 'replica ' || concat_ws(' ', application_name, host(client_addr)) || ' has received ' || pg_size_pretty(flush_lsn - replay_lsn) || ' that it has not replayed',
  'Run diagnose there: its replay may be paused, delayed, or held back by a query.'
FROM pg_stat_replication WHERE flush_lsn - replay_lsn >= 32 * 1024 * 1024
UNION ALL
SELECT 'warning', 'replica ' || concat_ws(' ', application_name, host(client_addr)) || ' has not received the last ' || pg_size_pretty(pg_current_wal_lsn() - flush_lsn),
  'Check that it runs, and the link to it.'
FROM pg_stat_replication WHERE state <> 'backup' AND pg_current_wal_lsn() - flush_lsn >= 32 * 1024 * 1024 AND (reply_time < now() - interval '3 s' OR pg_current_wal_lsn() - flush_lsn >= 1024 ^ 3)
UNION ALL
SELECT 'unchecked', 'the lag of replicas: it is hidden from this account', 'GRANT pg_read_all_stats TO <this account>;'
WHERE EXISTS (SELECT FROM pg_stat_replication WHERE state IS NULL)

/* check standbys; if !replica */
SELECT 'replication_lag' AS kind, 'replica ' || concat_ws(' ', application_name, host(client_addr)) || coalesce(' (' || pg_size_pretty(pg_current_wal_lsn() - replay_lsn) || ' behind)', '') AS subject,
  coalesce(extract(epoch FROM replay_lag), 0) AS value, 'Check the replica''s load and the link to it.' AS remedy
FROM pg_stat_replication WHERE state <> 'backup' AND (replay_lag IS NOT NULL OR replay_lsn >= pg_current_wal_lsn())

/* check replay; if replica, !aurora */
SELECT 'critical' AS severity,
  'replay is paused on this replica, which is ' || pg_size_pretty(greatest(0, pg_last_wal_receive_lsn() - pg_last_wal_replay_lsn())) || ' behind what it has received' AS finding,
  'SELECT pg_wal_replay_resume();' AS next_step
WHERE pg_is_wal_replay_paused()
UNION ALL
SELECT 'warning', 'this replica has received ' || pg_size_pretty(pg_last_wal_receive_lsn() - pg_last_wal_replay_lsn()) || ' that it has not replayed',
  'Look for a long query here that holds replay back, and at recovery_min_apply_delay.'
WHERE NOT pg_is_wal_replay_paused() AND pg_last_wal_receive_lsn() - pg_last_wal_replay_lsn() >= 32 * 1024 * 1024
UNION ALL
SELECT 'warning', 'replay on this replica waits for a query here (' || wait_event_type || ':' || wait_event || ')', 'End the oldest query, or lower max_standby_streaming_delay.'
FROM pg_stat_activity WHERE backend_type = 'startup' AND (wait_event LIKE 'RecoveryConflict%' OR wait_event_type IN ('Lock', 'BufferPin'))
UNION ALL
SELECT 'critical', 'this replica is not streaming from its primary', 'Check primary_conninfo and the server''s log.'
WHERE pg_last_wal_receive_lsn() IS NOT NULL AND NOT EXISTS (SELECT FROM pg_stat_wal_receiver WHERE coalesce(status, 'streaming') = 'streaming')

/* check replay; if replica, !aurora */
-- With nothing replayed since the start, the age of the last transaction is unknown.
SELECT * FROM (
  SELECT 'replication_lag' AS kind, 'this replica' AS subject,
    CASE WHEN pg_last_wal_receive_lsn() <= pg_last_wal_replay_lsn() THEN 0
      ELSE extract(epoch FROM clock_timestamp() - pg_last_xact_replay_timestamp()) END AS value,
    'Look for a long query here that holds replay back.' AS remedy) lag
WHERE value IS NOT NULL AND NOT pg_is_wal_replay_paused()

/* check the server's role; if replica, aurora */
SELECT 'unchecked' AS severity, 'replay: this is an Aurora reader, whose lag only aurora_replica_status() shows' AS finding FROM pg_is_in_recovery()

/* check slots; if !aurora */
SELECT CASE WHEN status = 'lost' OR kept >= 10 * 1024 ^ 3 THEN 'critical' ELSE 'warning' END AS severity,
  'replication slot ' || slot_name || CASE WHEN status = 'lost' THEN ' is lost: WAL that its consumer needs has been removed'
    ELSE CASE WHEN active THEN ' lags' ELSE ' is inactive' END || ', and keeps ' || pg_size_pretty(kept) || ' of WAL from being removed' END AS finding,
  E'Mend its consumer or, if that is gone for good, run:\nSELECT pg_drop_replication_slot(' || quote_literal(slot_name) || ');' AS next_step
FROM pg_replication_slots s,
  LATERAL (SELECT to_jsonb(s) ->> 'wal_status', greatest(0, CASE WHEN pg_is_in_recovery() THEN pg_last_wal_replay_lsn() ELSE pg_current_wal_lsn() END - restart_lsn)) w (status, kept)
WHERE status = 'lost' OR (NOT active AND restart_lsn IS NOT NULL AND to_jsonb(s) ->> 'synced' IS DISTINCT FROM 'true') OR kept >= 1024 ^ 3 ORDER BY kept DESC LIMIT 5

/* check the archiver; if !replica */
-- A file's name gives its place in the WAL: eight hexadecimal digits for each half.
SELECT 'critical' AS severity,
  'the archiver fails (' || failed_count || ' times, last on ' || last_failed_wal || ' at ' || date_trunc('second', last_failed_time) || '), so WAL piles up and backups are incomplete' AS finding,
  'Mend archive_command or its destination; the server''s log has the error.' AS next_step
FROM pg_stat_archiver WHERE current_setting('archive_mode') <> 'off' AND last_failed_time > coalesce(last_archived_time, '-infinity')
UNION ALL
SELECT 'warning', 'the archiver is ' || pg_size_pretty(behind) || ' behind; it last archived at ' || date_trunc('second', last_archived_time), 'Check whether archive_command hangs or is too slow.'
FROM pg_stat_archiver, LATERAL (SELECT pg_size_bytes(current_setting('wal_segment_size'))) s (size),
  LATERAL (SELECT CASE WHEN last_archived_wal ~ '^[0-9A-F]{24}' THEN pg_current_wal_lsn() - (substr(last_archived_wal, 9, 8) || '/0')::pg_lsn
    - (('x' || substr(last_archived_wal, 17, 8))::bit(32)::bigint + 1) * size END) b (behind)
WHERE current_setting('archive_mode') <> 'off' AND behind > 16 * size
UNION ALL
SELECT 'warning', 'archive_mode is on without an archive_command, so WAL piles up', 'Set archive_command, or turn archive_mode off.'
WHERE current_setting('archive_mode') <> 'off' AND current_setting('archive_command') = '' AND coalesce(current_setting('archive_library', true), '') = ''

/* check subscriptions; if !replica */
SELECT CASE WHEN s.subenabled THEN 'critical' ELSE 'warning' END AS severity,
  'subscription ' || quote_ident(s.subname) || CASE WHEN s.subenabled THEN ' has no worker, so it fails to connect or to apply a change' ELSE ' is disabled, and its slot keeps WAL at the publisher' END AS finding,
  CASE WHEN s.subenabled THEN 'The server''s log has the error.' ELSE 'ALTER SUBSCRIPTION ' || quote_ident(s.subname) || ' ENABLE;' END AS next_step
FROM pg_subscription s WHERE NOT EXISTS (SELECT FROM pg_stat_subscription w WHERE w.subname = s.subname AND w.pid IS NOT NULL)

/* check publications; if !replica */
SELECT 'critical' AS severity,
  'updates and deletes on ' || c.oid::regclass || ' fail: it is in the publication ' || quote_ident(min(p.pubname::text)) || ' and has no replica identity' AS finding,
  E'Give it a primary key, or run:\nALTER TABLE ' || c.oid::regclass || ' REPLICA IDENTITY FULL;' AS next_step
FROM pg_publication p JOIN pg_class c ON c.relkind = 'r' AND c.relpersistence = 'p' AND c.oid >= 16384
  AND (p.puballtables OR c.oid IN (SELECT prrelid FROM pg_publication_rel WHERE prpubid = p.oid))
WHERE (p.pubupdate OR p.pubdelete) AND (c.relreplident = 'n' OR (c.relreplident = 'd' AND NOT EXISTS (SELECT FROM pg_index WHERE indrelid = c.oid AND indisprimary)))
GROUP BY c.oid LIMIT 3
