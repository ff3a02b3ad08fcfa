-- information_schema would hide these from an account that can only SELECT.
SELECT n.nspname AS table_schema, c.relname AS table_name, f.conname AS name, k AS position,
  (SELECT attname FROM pg_attribute WHERE attrelid = f.conrelid AND attnum = f.conkey[k]) AS column_name,
  tn.nspname AS to_schema, t.relname AS to_table,
  (SELECT attname FROM pg_attribute WHERE attrelid = f.confrelid AND attnum = f.confkey[k]) AS to_column,
  CASE f.confdeltype WHEN 'c' THEN 'cascade' WHEN 'r' THEN 'restrict' WHEN 'n' THEN 'set null' WHEN 'd' THEN 'set default' END AS on_delete,
  CASE f.confupdtype WHEN 'c' THEN 'cascade' WHEN 'r' THEN 'restrict' WHEN 'n' THEN 'set null' WHEN 'd' THEN 'set default' END AS on_update,
  concat_ws(' ', {detail nullif(concat_ws(' ', CASE WHEN f.confdeltype IN ('n', 'd') THEN 'only ' || substring(pg_get_constraintdef(f.oid) FROM 'ON DELETE SET \w+ (\([^)]*\))') END,
    CASE f.confmatchtype WHEN 'f' THEN 'match full' END,
    CASE WHEN f.condeferred THEN 'deferrable initially deferred' WHEN f.condeferrable THEN 'deferrable' END), '')},
    CASE WHEN f.oid IN (SELECT tgconstraint FROM pg_trigger WHERE tgenabled = 'D') THEN 'not enforced, as its triggers are disabled' WHEN f.convalidated THEN NULL WHEN to_json(f) ->> 'conenforced' = 'false' THEN 'not enforced' ELSE 'not valid' END) AS extra
FROM pg_constraint f
JOIN pg_class c ON c.oid = f.conrelid
JOIN pg_namespace n ON n.oid = c.relnamespace
JOIN pg_class t ON t.oid = f.confrelid
JOIN pg_namespace tn ON tn.oid = t.relnamespace
CROSS JOIN LATERAL generate_subscripts(f.conkey, 1) k
WHERE f.contype = 'f' AND f.conparentid = 0
  AND (f.conrelid IN (SELECT oid FROM pg_class WHERE {names relname}) OR f.confrelid IN (SELECT oid FROM pg_class WHERE {names relname}))

