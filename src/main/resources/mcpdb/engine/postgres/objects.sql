-- What an extension brings, and a column's own sequence, is listed only when it is asked for by name.
WITH spaces AS MATERIALIZED (SELECT oid, nspname FROM pg_namespace
  WHERE (nspname !~ '^(pg_|information_schema$)' OR {schemas nspname}) AND has_schema_privilege(oid, 'USAGE'))
SELECT n.nspname AS table_schema, p.proname AS table_name, current_schema() AS default_schema,
  CASE p.prokind WHEN 'p' THEN 'procedure' WHEN 'a' THEN 'aggregate' ELSE 'function' END AS kind,
  pg_get_function_arguments(p.oid) AS arguments, 'returns ' || pg_get_function_result(p.oid) AS summary, d.description AS comment,
  {figure CASE p.prokind WHEN 'a' THEN (SELECT concat_ws(', ', 'sfunc = ' || aggtransfn::text, 'stype = ' || format_type(aggtranstype, NULL),
      'finalfunc = ' || nullif(aggfinalfn::text, '-'), 'combinefunc = ' || nullif(aggcombinefn::text, '-'), 'initcond = ' || quote_literal(agginitval))
      FROM pg_aggregate WHERE aggfnoid = p.oid)
    ELSE regexp_replace(pg_get_functiondef(p.oid), '^[^\n]*\n( RETURNS [^\n]*\n)*', '') END} AS definition
FROM pg_proc p JOIN spaces n ON n.oid = p.pronamespace
LEFT JOIN pg_description d ON d.objoid = p.oid AND d.classoid = 1255
WHERE (p.oid >= 16384 OR {schemas n.nspname}) AND {folded p.proname} AND {fragments lower(concat(p.proname, ' ', d.description))}
  AND ({chosen true} OR NOT EXISTS (SELECT FROM pg_depend WHERE classid = 1255 AND objid = p.oid AND deptype IN ('e', 'i')))
UNION ALL
SELECT n.nspname, c.relname, current_schema(), 'sequence', NULL, {sequence} || CASE c.relpersistence WHEN 'u' THEN ' unlogged' ELSE '' END, NULL, NULL
FROM pg_sequence s JOIN pg_class c ON c.oid = s.seqrelid JOIN spaces n ON n.oid = c.relnamespace
WHERE {names c.relname} AND {fragments lower(c.relname)}
  AND ({chosen true} OR NOT EXISTS (SELECT FROM pg_depend WHERE classid = 1259 AND objid = c.oid AND deptype IN ('a', 'i', 'e')))
UNION ALL
SELECT n.nspname, t.typname, current_schema(), CASE t.typtype WHEN 'd' THEN 'domain' ELSE 'type' END, NULL,
  CASE t.typtype
    WHEN 'e' THEN 'enum(' || coalesce((SELECT string_agg(quote_literal(enumlabel), ',' ORDER BY enumsortorder) FROM pg_enum WHERE enumtypid = t.oid), '') || ')'
    WHEN 'c' THEN (SELECT '(' || string_agg(concat_ws(' ', quote_ident(attname), format_type(atttypid, atttypmod),
        (SELECT 'collate ' || quote_ident(collname) FROM pg_collation WHERE oid = attcollation AND oid <> 100)), ', ' ORDER BY attnum) || ')'
      FROM pg_attribute WHERE attrelid = t.typrelid AND attnum > 0 AND NOT attisdropped)
    WHEN 'r' THEN (SELECT concat_ws(' ', 'range of', format_type(rngsubtype, NULL), 'difference ' || nullif(rngsubdiff::text, '-')) FROM pg_range WHERE rngtypid = t.oid)
    WHEN 'd' THEN concat_ws(' ', format_type(t.typbasetype, t.typtypmod), (SELECT 'collate ' || quote_ident(collname) FROM pg_collation WHERE oid = t.typcollation AND oid <> 100),
      CASE WHEN t.typnotnull THEN 'not null' END, 'default ' || t.typdefault,
      (SELECT string_agg(pg_get_constraintdef(oid, true), ' ' ORDER BY pg_get_constraintdef(oid, true)) FROM pg_constraint WHERE contypid = t.oid AND contype = 'c'))
    ELSE 'read by ' || t.typinput::text END,
  obj_description(t.oid, 'pg_type'), NULL
FROM pg_type t JOIN spaces n ON n.oid = t.typnamespace
WHERE (t.oid >= 16384 OR {schemas n.nspname})
  AND (t.typtype IN ('e', 'd', 'r') OR t.typtype = 'b' AND t.typcategory <> 'A' OR (SELECT relkind = 'c' FROM pg_class WHERE oid = t.typrelid))
  AND {names t.typname} AND ({fragments lower(t.typname)} OR t.oid IN (SELECT enumtypid FROM pg_enum WHERE {fragments lower(enumlabel)}))
  AND ({chosen true} OR NOT EXISTS (SELECT FROM pg_depend WHERE classid = 1247 AND objid = t.oid AND deptype = 'e'))
UNION ALL
SELECT '', extname, current_schema(), 'extension', NULL, 'version ' || extversion || ' in ' || extnamespace::regnamespace::text, NULL, NULL
FROM pg_extension WHERE {folded extname} AND {fragments lower(extname)}
UNION ALL
SELECT '', nspname, current_schema(), 'schema', NULL, NULL, NULL, NULL FROM spaces WHERE {whole} AND nspname <> current_schema()
UNION ALL
SELECT '', 'locale', current_schema(), 'default', NULL,
  concat_ws(' ', pg_encoding_to_char(encoding), 'collate', datcollate, 'ctype', datctype, to_json(d) ->> 'datlocale', to_json(d) ->> 'daticulocale'), NULL, NULL
FROM pg_database d WHERE {whole} AND datname = current_database()
