-- The other engines list only what the account may read. A partition is read through its parent.
SELECT c.oid::regclass::text || CASE WHEN granted THEN ' (no USAGE on its schema)' ELSE '' END
FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace,
  has_any_column_privilege(c.oid, 'SELECT') AS granted, has_schema_privilege(n.oid, 'USAGE') AS usable
WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT c.relispartition AND n.nspname !~ '^pg_' AND NOT (granted AND usable)
  AND (granted OR n.nspname = ANY (current_schemas(false) || 'public'::name))
ORDER BY NOT granted, 1
