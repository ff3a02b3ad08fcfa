-- pg_total_relation_size would wait for a table or index that a migration holds.
WITH locked AS MATERIALIZED (
  SELECT coalesce(x.indrelid, l.relation) FROM pg_locks l LEFT JOIN pg_index x ON x.indexrelid = l.relation
  WHERE l.mode = 'AccessExclusiveLock')
SELECT c.oid::regclass AS name,
  CASE WHEN c.oid IN (TABLE locked) THEN c.relpages * current_setting('block_size')::bigint
    ELSE pg_total_relation_size(c.oid) END AS bytes,
  CASE WHEN c.reltuples > 0 THEN c.reltuples ELSE pg_stat_get_live_tuples(c.oid) END AS row_count
FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
WHERE c.relkind IN ('r', 'm') AND n.nspname !~ '^(pg_|information_schema$)'
ORDER BY 2 DESC NULLS LAST LIMIT 20
