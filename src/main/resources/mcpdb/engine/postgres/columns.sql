-- pg_get_expr would wait for a table that a migration holds.
SELECT n.nspname AS table_schema, c.relname AS table_name, a.attname AS name, a.attnum AS position,
  format_type(a.atttypid, a.atttypmod) AS type, NOT a.attnotnull AS is_nullable,
  CASE WHEN a.attgenerated = '' THEN e.text END AS default_value,
  concat_ws(' ',
    CASE WHEN a.attgenerated <> '' THEN 'generated as ' || e.text || CASE a.attgenerated WHEN 'v' THEN ' virtual' ELSE '' END
      WHEN a.attidentity = 'a' THEN 'identity always' WHEN a.attidentity = 'd' THEN 'identity' END,
    {detail CASE WHEN a.attcollation NOT IN (0, 100) AND a.atttypid <> 19 THEN (SELECT 'collate ' || quote_ident(collname) FROM pg_collation WHERE oid = a.attcollation) END},
    {chosen (SELECT 'based on ' || format_type(typbasetype, typtypmod) FROM pg_type WHERE oid = a.atttypid AND typtype = 'd')}) AS extra,
  d.description AS comment,
  CASE WHEN a.atttypid >= 16384 THEN (SELECT json_agg(enumlabel ORDER BY enumsortorder) FROM pg_enum
    WHERE enumtypid = (SELECT coalesce(nullif(typelem, 0), nullif(typbasetype, 0), oid) FROM pg_type WHERE oid = a.atttypid))
  END AS enum_labels,
  {chosen NOT has_column_privilege(c.oid, a.attnum, 'SELECT')} AS is_unreadable,
  {chosen NOT EXISTS (SELECT FROM pg_type t JOIN pg_type b ON b.oid = coalesce(nullif(t.typbasetype, 0), CASE WHEN t.typlen = -1 THEN nullif(t.typelem, 0) END, t.oid)
    WHERE t.oid = a.atttypid AND (b.typcategory IN ('E', 'R', 'S', 'I') OR b.oid IN (SELECT opcintype FROM pg_opclass WHERE opcmethod = 403 AND opcdefault)))} AS is_unordered
FROM pg_class c
JOIN pg_namespace n ON n.oid = c.relnamespace
JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped AND (a.attrelid >= 16384 OR {chosen true})
LEFT JOIN pg_description d ON d.objoid = a.attrelid AND d.classoid = 1259 AND d.objsubid = a.attnum
CROSS JOIN LATERAL (SELECT CASE WHEN NOT a.atthasdef THEN NULL
  WHEN c.oid IN (SELECT relation FROM pg_locks WHERE mode = 'AccessExclusiveLock') THEN '(unreadable while the table is locked)'
  ELSE (SELECT pg_get_expr(adbin, adrelid) FROM pg_attrdef WHERE adrelid = c.oid AND adnum = a.attnum) END AS text) e
WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND {names c.relname}
  AND (NOT c.relispartition OR {named c.relname})
  AND (n.nspname !~ '^(pg_|information_schema$)' OR {schemas n.nspname})
  AND ({fragments lower(concat(a.attname, ' ', d.description))}
    OR a.atttypid IN (SELECT unnest(ARRAY[t.oid, t.typarray]) FROM pg_enum l JOIN pg_type t ON t.oid = l.enumtypid WHERE {fragments lower(l.enumlabel)}))
