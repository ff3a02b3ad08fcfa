/* check index use; if !replica */
-- pg_relation_size would wait for an index that a migration holds.
-- The planner reads the statistics of an index on an expression without scanning it, so such a one is never called unused.
SELECT nullif(s.schemaname, current_schema()) AS table_schema, s.relname AS table_name, s.indexrelname AS name,
  s.idx_scan AS scans, i.relpages * current_setting('block_size')::bigint AS bytes,
  CASE WHEN d.stats_reset IS NULL THEN 'the server started' ELSE 'statistics were reset' END AS since,
  extract(epoch FROM now() - coalesce(d.stats_reset, pg_postmaster_start_time())) AS seconds
FROM pg_stat_user_indexes s JOIN pg_class i ON i.oid = s.indexrelid JOIN pg_index x ON x.indexrelid = i.oid
JOIN pg_stat_database d ON d.datname = current_database()
WHERE x.indexprs IS NULL AND NOT i.relispartition AND current_setting('track_counts')::boolean

/* check the server's role; also storage; if replica */
SELECT 'info' AS severity, 'this is a replica, which counts only its own reads and no writes: ask the primary about unused indexes, dead rows and stale statistics' AS finding

/* check index bloat */
-- An entry takes its keys, a header and a pointer, in pages that are filled to 90%.
SELECT 'warning' AS severity,
  'index ' || name || ' is bloated: it takes ' || pg_size_pretty(bytes) || ', and its ' || entries || ' entries need about ' || pg_size_pretty(needed::bigint) AS finding,
  'REINDEX INDEX CONCURRENTLY ' || name || ';' AS next_step
FROM (
  SELECT i.oid::regclass::text AS name, i.relpages * current_setting('block_size')::bigint AS bytes, i.reltuples::bigint AS entries,
    (SELECT i.reltuples * (20 + sum(s.avg_width)) / 0.9 FROM pg_attribute a JOIN pg_stats s ON (s.schemaname, s.tablename, s.attname) = (n.nspname, t.relname, a.attname) AND NOT s.inherited
     WHERE a.attrelid = t.oid AND a.attnum = ANY (x.indkey) HAVING count(*) = x.indnatts) AS needed
  FROM pg_index x JOIN pg_class i ON i.oid = x.indexrelid JOIN pg_class t ON t.oid = x.indrelid JOIN pg_namespace n ON n.oid = t.relnamespace
  WHERE i.relam = 403 AND i.relpages >= 1024 AND i.reltuples >= 0 AND x.indisvalid AND n.nspname !~ '^pg_') sized
WHERE bytes > 5 * needed ORDER BY bytes DESC LIMIT 5
