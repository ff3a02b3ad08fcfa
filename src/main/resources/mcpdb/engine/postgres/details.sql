-- The functions that print an expression would wait for a table that a migration holds.
WITH wanted AS MATERIALIZED (
  SELECT c.oid, n.nspname, c.relname, c.relkind, c.relpersistence, c.relispopulated, c.relrowsecurity, c.relforcerowsecurity, c.relreplident, c.reloptions, c.relpartbound,
    CASE WHEN c.oid IN (SELECT relation FROM pg_locks WHERE mode = 'AccessExclusiveLock') THEN '(unreadable while the table is locked)' END AS locked
  FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
  WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND {names c.relname}
    AND (NOT c.relispartition OR {named c.relname}) AND n.nspname !~ '^(pg_|information_schema$)')
SELECT nspname AS table_schema, relname AS table_name, d.name, d.value, 0 AS position
FROM wanted c CROSS JOIN LATERAL (VALUES
  ('definition', CASE WHEN relkind IN ('v', 'm') THEN coalesce(locked, regexp_replace(pg_get_viewdef(c.oid, true), '\s*\n\s*', ' ', 'g')) END),
  ('options', CASE WHEN relkind = 'v' THEN (SELECT string_agg(o, ', ' ORDER BY o) FROM unnest(reloptions) o) END),
  ('partitioned by', CASE WHEN relkind = 'p' THEN coalesce(locked, pg_get_partkeydef(c.oid)) END),
  ('persistence', CASE relpersistence WHEN 'u' THEN 'unlogged' END),
  ('contents', CASE WHEN NOT relispopulated THEN 'not populated, so a read fails' END),
  ('replica identity', CASE WHEN relkind IN ('r', 'p') THEN CASE relreplident WHEN 'f' THEN 'full' WHEN 'n' THEN 'nothing' WHEN 'i' THEN 'an index' END END),
  ('foreign server', CASE WHEN relkind = 'f' THEN (SELECT concat_ws(' ', s.srvname, array_to_string(t.ftoptions, ' '))
    FROM pg_foreign_table t JOIN pg_foreign_server s ON s.oid = t.ftserver WHERE t.ftrelid = c.oid) END),
  ('row security', CASE WHEN relrowsecurity THEN 'on' || CASE WHEN relforcerowsecurity THEN ' and forced' ELSE '' END || ', so an account may see only some rows'
    WHEN relforcerowsecurity THEN 'off, but forced once it is on' END)) d(name, value)
WHERE d.value IS NOT NULL
UNION ALL
SELECT nspname, relname, CASE k.contype WHEN 'c' THEN 'check' ELSE 'constraint' END,
  coalesce(locked, regexp_replace(pg_get_constraintdef(k.oid, true), '^CHECK ', '')), 0
FROM wanted c JOIN pg_constraint k ON k.conrelid = c.oid AND (k.contype = 'c' OR k.contype = 'n' AND NOT k.convalidated)
UNION ALL
SELECT nspname, relname, CASE WHEN relpartbound IS NULL THEN 'inherits' ELSE 'partition of' END, concat_ws(' ', i.inhparent::regclass, pg_get_expr(relpartbound, 0)), 1
FROM wanted c JOIN pg_inherits i ON i.inhrelid = c.oid
UNION ALL
SELECT nspname, relname, 'policy ' || quote_ident(p.polname), concat_ws(' ', CASE WHEN NOT p.polpermissive THEN 'restrictive' END,
  'for', CASE p.polcmd WHEN 'r' THEN 'select' WHEN 'a' THEN 'insert' WHEN 'w' THEN 'update' WHEN 'd' THEN 'delete' ELSE 'all' END,
  'to', (SELECT string_agg(name, ', ' ORDER BY name) FROM (SELECT CASE r WHEN 0 THEN 'public' ELSE r::regrole::text END AS name FROM unnest(p.polroles) r) roles),
  coalesce(locked, nullif(regexp_replace(concat_ws(' ', 'using (' || pg_get_expr(p.polqual, c.oid, true) || ')',
    'with check (' || pg_get_expr(p.polwithcheck, c.oid, true) || ')'), '\s*\n\s*', ' ', 'g'), '')),
  CASE WHEN NOT relrowsecurity THEN '(idle: row security is off)' END), 2
FROM wanted c JOIN pg_policy p ON p.polrelid = c.oid
UNION ALL
SELECT nspname, relname, 'trigger ' || quote_ident(t.tgname),
  coalesce(locked, replace(pg_get_triggerdef(t.oid, true), 'CREATE TRIGGER ' || quote_ident(t.tgname) || ' ', ''))
    || CASE t.tgenabled WHEN 'D' THEN ' (disabled)' WHEN 'R' THEN ' (only on a replica)' WHEN 'A' THEN ' (also on a replica)' ELSE '' END, 3
FROM wanted c JOIN pg_trigger t ON t.tgrelid = c.oid AND NOT t.tgisinternal
UNION ALL
SELECT nspname, relname, 'rule ' || quote_ident(r.rulename),
  coalesce(locked, regexp_replace(pg_get_ruledef(r.oid, true), '^[^\n]*\n\s*|\s*\n\s*', ' ', 'g')) || CASE r.ev_enabled WHEN 'D' THEN ' (disabled)' ELSE '' END, 3
FROM wanted c JOIN pg_rewrite r ON r.ev_class = c.oid AND r.rulename <> '_RETURN'
UNION ALL
-- A column's own sequence is worth a line only where it is not what the column would get anyway.
SELECT nspname, relname, 'sequence of ' || quote_ident(a.attname), {sequence}, 4
FROM wanted c
JOIN pg_depend d ON d.refclassid = 1259 AND d.refobjid = c.oid AND d.classid = 1259 AND d.deptype IN ('a', 'i')
JOIN pg_sequence s ON s.seqrelid = d.objid
JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum = d.refobjsubid
WHERE (s.seqtypid, s.seqstart, s.seqincrement, s.seqmin, s.seqcache, s.seqcycle) <> (a.atttypid, 1, 1, 1, 1, false)
  OR s.seqmax <> 2::numeric ^ (8 * a.attlen - 1) - 1
UNION ALL
-- Partitions are not listed, so the root of their tree answers for all of them.
SELECT c.nspname, c.relname, 'partition ' || p.oid::regclass::text,
  concat_ws(' ', CASE WHEN i.inhparent <> c.oid THEN 'of ' || i.inhparent::regclass::text END, pg_get_expr(p.relpartbound, 0),
    CASE WHEN p.relkind = 'p' THEN 'partitioned by ' || coalesce(locked, pg_get_partkeydef(p.oid)) END, CASE p.relpersistence WHEN 'u' THEN 'unlogged' END,
    (SELECT 'with not null on ' || string_agg(quote_ident(a.attname), ', ' ORDER BY a.attname) FROM pg_attribute a
      WHERE a.attrelid = p.oid AND a.attnum > 0 AND a.attnotnull AND NOT (SELECT attnotnull FROM pg_attribute WHERE attrelid = i.inhparent AND attname = a.attname))),
  4 + row_number() OVER (ORDER BY length(p.relname), p.relname)
FROM pg_inherits i JOIN pg_class p ON p.oid = i.inhrelid AND p.relpartbound IS NOT NULL
CROSS JOIN LATERAL (SELECT i.inhparent UNION SELECT pg_partition_root(p.oid)::oid) above(id)
JOIN wanted c ON c.oid = above.id
WHERE EXISTS (SELECT FROM wanted WHERE relkind = 'p')
