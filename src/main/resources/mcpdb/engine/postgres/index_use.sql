-- pg_relation_size would wait for an index that a migration holds.
SELECT nullif(s.schemaname, current_schema()) AS table_schema, s.relname AS table_name, s.indexrelname AS name,
  s.idx_scan AS scans, i.relpages * current_setting('block_size')::bigint AS bytes,
  coalesce((SELECT to_char(stats_reset, 'YYYY-MM-DD HH24:MI') FROM pg_stat_database WHERE datname = current_database()),
    'at least ' || to_char(pg_postmaster_start_time(), 'YYYY-MM-DD HH24:MI')) AS since
FROM pg_stat_user_indexes s JOIN pg_class i ON i.oid = s.indexrelid
