-- pg_get_viewdef would wait for a table that a migration holds.
(SELECT n.nspname::text AS table_schema, c.relname::text AS name, left(pg_get_viewdef(c.oid, true), 20000) AS body, NULL AS statements
FROM pg_class c
JOIN pg_namespace n ON n.oid = c.relnamespace
JOIN pg_rewrite r ON r.ev_class = c.oid AND r.ev_type = '1'
WHERE c.relkind IN ('v', 'm') AND c.oid >= 16384 AND has_schema_privilege(n.oid, 'USAGE')
  AND (SELECT NOT bool_or(d.refobjid IN (SELECT relation FROM pg_locks WHERE mode = 'AccessExclusiveLock' AND relation IS NOT NULL))
    FROM pg_depend d WHERE d.classid = 'pg_rewrite'::regclass AND d.objid = r.oid)
LIMIT 500)
UNION ALL
SELECT '', '', '', extnamespace::regnamespace || '.pg_stat_statements' FROM pg_extension
WHERE extname = 'pg_stat_statements' AND current_setting('pg_stat_statements.max', true) IS NOT NULL
