-- What advice needs beside a plan. pg_partition_tree would wait for a partition that a migration holds.
WITH RECURSIVE wanted AS (
  SELECT t.name, c.oid, c.relname, c.relkind, n.nspname
  FROM unnest(ARRAY[{tables}]::text[]) t(name)
  JOIN pg_class c ON c.oid = to_regclass(t.name)
  JOIN pg_namespace n ON n.oid = c.relnamespace
), parts AS (
  SELECT name, oid FROM wanted WHERE relkind = 'p'
  UNION ALL
  SELECT p.name, i.inhrelid FROM parts p JOIN pg_inherits i ON i.inhparent = p.oid
)
SELECT 'distinct' AS fact, w.name AS subject, s.attname::text AS name, NULL AS sql_name, s.n_distinct::float8 AS figure
FROM wanted w, LATERAL (SELECT attname, n_distinct FROM pg_stats WHERE schemaname = w.nspname AND tablename = w.relname OFFSET 0) s
UNION ALL
SELECT 'partition', p.name, c.relname, c.oid::regclass::text, c.reltuples FROM parts p JOIN pg_class c ON c.oid = p.oid WHERE c.relkind = 'r'
UNION ALL
SELECT 'long values', NULL, w.relname, NULL, NULL FROM wanted w
WHERE EXISTS (SELECT FROM pg_class c WHERE c.oid = ANY (w.oid || ARRAY(SELECT oid FROM parts p WHERE p.name = w.name)) AND pg_relation_size(NULLIF(c.reltoastrelid, 0)) > 0)
UNION ALL
SELECT 'extension', NULL, extname, extnamespace::regnamespace::text, NULL FROM pg_extension WHERE extname IN ('hypopg', 'pg_trgm', 'vector')
