SELECT n.nspname AS table_schema, c.relname AS table_name, d.name, d.value
FROM pg_class c
JOIN pg_namespace n ON n.oid = c.relnamespace
CROSS JOIN LATERAL (
  SELECT 'check' AS name, substr(pg_get_constraintdef(k.oid, true), 7) AS value
  FROM pg_constraint k WHERE k.conrelid = c.oid AND k.contype = 'c'
  UNION ALL SELECT 'definition', regexp_replace(pg_get_viewdef(c.oid, true), '\s*\n\s*', ' ', 'g') WHERE c.relkind IN ('v', 'm')
  UNION ALL SELECT 'partitioned by', pg_get_partkeydef(c.oid) WHERE c.relkind = 'p'
  UNION ALL SELECT 'row security', 'on, so an account may see only some rows' WHERE c.relrowsecurity
) d
WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND {names c.relname}
  AND (NOT c.relispartition OR {named c.relname}) AND n.nspname !~ '^(pg_|information_schema$)'
