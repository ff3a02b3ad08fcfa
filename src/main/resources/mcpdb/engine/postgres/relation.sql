-- A name in a function with a search path of its own may mean a table of any schema.
SELECT {mention} AS mention, s.nspname AS schema_name, c.relname AS name, a.attnum AS position, a.attname AS column_name,
  (SELECT pg_catalog.pg_get_expr(adbin, adrelid) FROM pg_catalog.pg_attrdef WHERE a.attgenerated <> '' AND adrelid = c.oid AND adnum = a.attnum) AS expression,
  CASE WHEN a.attnum = 1 AND c.relkind IN ('v', 'm') AND c.oid >= 16384 THEN pg_catalog.pg_get_viewdef(c.oid) END AS query, c.relkind = 'm' AS is_stored,
  CASE WHEN a.attnum = (SELECT min(attnum) FROM pg_catalog.pg_attribute WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped) THEN (
    WITH RECURSIVE above(oid) AS (SELECT c.oid UNION SELECT inhparent FROM pg_catalog.pg_inherits JOIN above ON inhrelid = above.oid),
      below(oid) AS (SELECT c.oid UNION SELECT inhrelid FROM pg_catalog.pg_inherits JOIN below ON inhparent = below.oid)
    SELECT pg_catalog.json_agg(part ORDER BY k.oid, n) FROM (TABLE above UNION TABLE below) kin JOIN pg_catalog.pg_class k ON k.oid = kin.oid
      JOIN pg_catalog.pg_namespace ks ON ks.oid = k.relnamespace, pg_catalog.unnest(ARRAY[ks.nspname, k.relname]) WITH ORDINALITY p(part, n)
    WHERE k.oid <> c.oid)::pg_catalog.text END AS relatives
FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace s ON s.oid = c.relnamespace
JOIN pg_catalog.pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
WHERE c.relname = {name}::pg_catalog.name AND CASE {schema}::pg_catalog.text WHEN '' THEN pg_catalog.pg_table_is_visible(c.oid) OR {scope}::pg_catalog.text LIKE '%=%'
  ELSE s.nspname = {schema}::pg_catalog.name END
