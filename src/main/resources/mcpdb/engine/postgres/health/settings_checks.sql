/* check settings and counters; also locks, activity, storage, replication */
-- What is set for this account or by this program is not what the applications get.
-- A session keeps the database's settings as they were at its start, so those are read from the catalog, where they are as they were typed.
WITH units (unit, factor) AS (VALUES ('B', 1), ('kB', 1024), ('8kB', 8192), ('MB', 1024 ^ 2), ('GB', 1024 ^ 3), ('TB', 1024 ^ 4),
  ('us', 0.001), ('ms', 1), ('s', 1000), ('min', 60000), ('h', 3600000), ('d', 86400000)),
stored AS (
  SELECT DISTINCT ON (1) lower(split_part(setting, '=', 1)) AS name, substring(setting FROM '=(.*)') AS typed FROM pg_db_role_setting, unnest(setconfig) setting
  WHERE setrole = 0 AND setdatabase IN (0, (SELECT oid FROM pg_database WHERE datname = current_database())) ORDER BY 1, setdatabase DESC),
effective AS (
  SELECT name, boot_val, CASE WHEN typed IS NULL THEN reset_val
    WHEN vartype IN ('bool', 'enum') AND typed ~* '^(t|tr|tru|true|on|y|ye|yes|1)$' THEN 'on'
    WHEN vartype IN ('bool', 'enum') AND typed ~* '^(f|fa|fal|fals|false|of|off|n|no|0)$' THEN 'off'
    ELSE coalesce(round(substring(typed FROM '^\s*(\d+\.?\d*)\s*[a-zA-Z]+\s*$')::numeric * (given.factor / own.factor)::numeric)::text, typed) END AS value
  FROM pg_settings s LEFT JOIN stored USING (name)
  LEFT JOIN units own ON own.unit = s.unit LEFT JOIN units given ON given.unit = substring(typed FROM '([a-zA-Z]+)\s*$')
  WHERE typed IS NOT NULL OR source NOT IN ('global', 'database', 'user', 'database user', 'client'))
SELECT name, value FROM effective WHERE name IN (${figures})
UNION ALL SELECT 'replica', pg_is_in_recovery()::text
-- After a crash the main process stays, and the checkpointer is new.
UNION ALL SELECT 'started', round(extract(epoch FROM now() - coalesce((SELECT min(backend_start) FROM pg_stat_activity WHERE backend_type = 'checkpointer'), pg_postmaster_start_time())))::text
UNION ALL SELECT 'notify_queue', round(100 * pg_notification_queue_usage())::text
UNION ALL SELECT 'planner_off', string_agg(name, ', ') FROM effective WHERE name LIKE 'enable\_%' AND boot_val = 'on' AND value = 'off'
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
