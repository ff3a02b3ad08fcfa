-- Aurora's readers reject the functions of ordinary replication.
SELECT pg_is_in_recovery() AS replica, to_regproc('aurora_version') IS NOT NULL AS aurora,
  pg_has_role('pg_read_all_stats', 'USAGE') AS sees_all,
  current_setting('server_version_num')::int >= 150000 AS v15,
  coalesce(to_regclass('pg_catalog.pg_stat_checkpointer')::text, 'pg_stat_bgwriter') AS checkpoints,
  -- Unlike shared_preload_libraries, every account can read this setting.
  EXISTS (SELECT FROM pg_settings WHERE name = 'pg_stat_statements.max') AS loaded,
  s.view IS NOT NULL AS created, s.view::text AS statements,
  (SELECT attname FROM pg_attribute WHERE attrelid = s.view AND attname IN ('total_exec_time', 'total_time')) AS total,
  coalesce('(SELECT stats_reset FROM ' || s.info::text || ')', 'NULL::timestamptz') AS reset,
  -- Each setting on which ALTER SYSTEM has no effect, and after a space the step that has.
  to_json(ARRAY(SELECT step FROM (
    SELECT setdatabase::bigint, name || ' ' || E'Open sessions keep the old value until they reconnect. To remove the override, run:\nALTER '
      || CASE WHEN setdatabase = 0 THEN 'ROLE ALL' ELSE 'DATABASE ' || quote_ident(current_database()) END || ' RESET ' || name || ';'
    FROM pg_db_role_setting, unnest(setconfig) setting, split_part(setting, '=', 1) name
    WHERE setrole = 0 AND setdatabase IN (0, (SELECT oid FROM pg_database WHERE datname = current_database()))
    UNION ALL SELECT -1, name || ' The server''s command line sets ' || name || ', which overrides ALTER SYSTEM. Change it there, and restart.'
    FROM pg_settings WHERE source = 'command line') o (rank, step) ORDER BY rank DESC)) AS overrides,
  -- Catalog reads and the statements around a read are this program's own, or another tool's.
  quote_literal('^\s*(begin|rollback|savepoint|set|deallocate|show|explain)\M|\m(information_schema|hypopg\w*|current_setting|pg_catalog\.pg_\w+|pg_(stat\w*|locks|class|namespace|proc|attribute|index|constraint|database|roles|settings|sequence|extension|type|rewrite|prepared_xacts|replication_slots|subscription|db_role_setting|notification_queue_usage|is_in_recovery|backend_pid|has_role))\M|^select ''(unchecked|notice|info|warning)|\mas (severity|since|kind)\M.*\mas (finding|seconds|remedy)\M') AS own
FROM (SELECT max(to_regclass(extnamespace::regnamespace || '.pg_stat_statements')::oid)::regclass AS view,
    max(to_regclass(extnamespace::regnamespace || '.pg_stat_statements_info')::oid)::regclass AS info
  FROM pg_extension WHERE extname = 'pg_stat_statements') s
