-- pg_get_indexdef and pg_get_expr would wait for a table that a migration holds.
WITH locked AS MATERIALIZED (SELECT relation FROM pg_locks WHERE mode = 'AccessExclusiveLock')
SELECT n.nspname AS table_schema, c.relname AS table_name, i.relname AS name, k AS position,
  CASE WHEN x.indkey[k] > 0 THEN a.attname::text
    WHEN c.oid IN (TABLE locked) THEN '(locked expression of ' || i.relname || ')'
    ELSE pg_get_indexdef(i.oid, k + 1, true) END AS key_name,
  x.indoption[k] & 1 = 1 AS is_descending, x.indisprimary AS is_primary, x.indisunique AS is_unique,
  CASE x.indoption[k] & 3 WHEN 1 THEN 'last' WHEN 2 THEN 'first' END AS nulls_place,
  CASE WHEN x.indcollation[k] NOT IN (0, coalesce(a.attcollation, 100)) THEN (SELECT collname FROM pg_collation WHERE oid = x.indcollation[k]) END AS key_collation,
  (SELECT opcname FROM pg_opclass WHERE oid = x.indclass[k] AND NOT opcdefault) AS operator_class,
  CASE WHEN i.relam <> 403 THEN (SELECT amname FROM pg_am WHERE oid = i.relam) END AS method,
  CASE WHEN x.indisunique AND NOT x.indisprimary THEN to_json(x) ->> 'indnullsnotdistinct' END AS nulls_not_distinct,
  CASE WHEN x.indpred IS NULL THEN NULL WHEN c.oid IN (TABLE locked) THEN '(locked condition of ' || i.relname || ')'
    ELSE pg_get_expr(x.indpred, c.oid, true) END AS predicate,
  concat_ws(' ', CASE WHEN x.indisexclusion THEN 'exclusion' || (SELECT ' with (' || string_agg(o.oprname, ', ' ORDER BY u.place) || ')'
      FROM pg_constraint r, unnest(r.conexclop) WITH ORDINALITY u(id, place), pg_operator o WHERE r.conrelid = c.oid AND r.conindid = i.oid AND o.oid = u.id) END,
    CASE WHEN NOT x.indimmediate THEN (SELECT CASE WHEN condeferred THEN 'deferrable initially deferred' ELSE 'deferrable' END
      FROM pg_constraint WHERE conrelid = c.oid AND conindid = i.oid AND contype IN ('p', 'u', 'x')) END,
    CASE WHEN x.indnatts > x.indnkeyatts THEN (SELECT 'include (' || string_agg(quote_ident(attname), ', ' ORDER BY attname) || ')'
      FROM pg_attribute WHERE attrelid = i.oid AND attnum > x.indnkeyatts) END) AS extra,
  x.indisexclusion AS is_constraint, NOT x.indisvalid AS is_invalid
FROM pg_index x
JOIN pg_class c ON c.oid = x.indrelid
JOIN pg_class i ON i.oid = x.indexrelid
JOIN pg_namespace n ON n.oid = c.relnamespace
CROSS JOIN LATERAL generate_series(0, x.indnkeyatts - 1) k
LEFT JOIN LATERAL (SELECT attname, attcollation FROM pg_attribute WHERE attrelid = c.oid AND attnum = x.indkey[k] OFFSET 0) a ON true
WHERE {names c.relname} AND (NOT c.relispartition OR {named c.relname})
  AND (n.nspname !~ '^(pg_|information_schema$)' OR {schemas n.nspname})

