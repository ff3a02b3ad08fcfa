WITH wanted AS MATERIALIZED (SELECT c.oid, n.nspname, c.relname FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace WHERE {named c.relname})
SELECT DISTINCT nspname AS table_schema, relname AS table_name, 'used by views' AS name, r.ev_class::regclass::text AS value
FROM wanted c
JOIN pg_depend d ON d.refclassid = 1259 AND d.refobjid = c.oid AND d.classid = 2618
JOIN pg_rewrite r ON r.oid = d.objid AND r.rulename = '_RETURN' AND r.ev_class <> c.oid
UNION ALL
SELECT nspname, relname, 'inherited by', i.inhrelid::regclass::text
FROM wanted c JOIN pg_inherits i ON i.inhparent = c.oid
WHERE NOT (SELECT relispartition FROM pg_class WHERE oid = i.inhrelid)
