-- A partition, and a system table, is listed only when it is asked for by name.
SELECT n.nspname AS table_schema, c.relname AS table_name, current_schema() AS default_schema,
  CASE c.relkind WHEN 'r' THEN 'table' WHEN 'p' THEN 'partitioned table' WHEN 'v' THEN 'view'
    WHEN 'm' THEN 'materialized view' ELSE 'foreign table' END AS kind,
  {figure CASE WHEN c.relkind = 'v' THEN NULL
    WHEN c.relkind = 'p' THEN (SELECT sum(CASE WHEN p.reltuples > 0 THEN p.reltuples ELSE pg_stat_get_live_tuples(p.oid) END)
      FROM pg_inherits i JOIN pg_class p ON p.oid = i.inhrelid WHERE i.inhparent = c.oid)
    WHEN c.reltuples > 0 THEN c.reltuples
    ELSE coalesce(nullif(pg_stat_get_live_tuples(c.oid), 0), c.reltuples) END}::bigint AS estimated_rows,
  d.description AS comment
FROM pg_class c
JOIN pg_namespace n ON n.oid = c.relnamespace
LEFT JOIN pg_description d ON d.objoid = c.oid AND d.classoid = 1259 AND d.objsubid = 0
WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND {names c.relname}
  AND (NOT c.relispartition OR {named c.relname})
  AND (n.nspname !~ '^(pg_|information_schema$)' OR {schemas n.nspname})
  AND has_schema_privilege(n.oid, 'USAGE')
