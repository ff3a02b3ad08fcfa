/* check settings and counters; also locks, activity, storage, replication */
-- What is set for this account or by this program is not what the applications get.
SELECT name, reset_val AS value FROM pg_settings WHERE name IN (${figures}) AND source NOT IN ('user', 'database user', 'client')
UNION ALL SELECT 'replica', pg_is_in_recovery()::text
-- After a crash the main process stays, and the checkpointer is new.
UNION ALL SELECT 'started', round(extract(epoch FROM now() - coalesce((SELECT min(backend_start) FROM pg_stat_activity WHERE backend_type = 'checkpointer'), pg_postmaster_start_time())))::text
UNION ALL SELECT 'notify_queue', round(100 * pg_notification_queue_usage())::text
UNION ALL SELECT 'planner_off', string_agg(name, ', ') FROM pg_settings
  WHERE name LIKE 'enable\_%' AND boot_val = 'on' AND reset_val = 'off' AND source NOT IN ('user', 'database user', 'client')
UNION ALL SELECT 'pending_restart', string_agg(name, ', ') FROM pg_settings WHERE pending_restart
UNION ALL SELECT f.key, f.value FROM pg_stat_database d, jsonb_each_text(to_jsonb(d)) f WHERE d.datname = current_database() AND f.key IN (${figures})
UNION ALL SELECT 'since', 'statistics were reset' UNION ALL SELECT 'uptime', extract(epoch FROM now() - stats_reset)::text FROM pg_stat_database WHERE datname = current_database()
-- Counts that were never reset are at least as old as the server's start.
UNION ALL SELECT f.* FROM pg_stat_database, LATERAL (VALUES ('since', 'the server started, or longer'), ('uptime', extract(epoch FROM now() - pg_postmaster_start_time())::text)) f
  WHERE datname = current_database() AND stats_reset IS NULL

/* check roles' settings */
SELECT CASE WHEN setting LIKE 'enable%' THEN 'warning' ELSE 'notice' END AS severity, 'the role ' || quote_ident(r.rolname) || ' runs with ' || setting AS finding,
  'ALTER ROLE ' || quote_ident(r.rolname) || CASE WHEN s.setdatabase <> 0 THEN ' IN DATABASE ' || quote_ident(current_database()) ELSE '' END || ' RESET ' || split_part(setting, '=', 1) || ';' AS next_step
FROM pg_db_role_setting s JOIN pg_roles r ON r.oid = s.setrole, unnest(s.setconfig) setting
WHERE s.setdatabase IN (0, (SELECT oid FROM pg_database WHERE datname = current_database())) AND r.rolname <> current_user
  AND setting ~* '^(enable_(indexscan|indexonlyscan|bitmapscan|hashjoin|nestloop|mergejoin|seqscan|partition_pruning)=(f|of|n|0)|default_transaction_read_only=(t|on|y|1)|(statement|lock)_timeout=[1-9]\d?(ms)?$)'
LIMIT 5
