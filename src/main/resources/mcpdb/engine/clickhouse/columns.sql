SELECT database AS table_schema, table AS table_name, name, type,
  match(type, '^(LowCardinality[(])?Nullable|^(Dynamic|Variant)') AS is_nullable,
  if(default_kind = 'DEFAULT', default_expression, '') AS default_value,
  if(default_kind IN ('', 'DEFAULT'), '', concat(lower(default_kind), ' ', default_expression)) AS extra, comment
FROM system.columns
WHERE (database = currentDatabase() OR {schemas database}) AND {names table}
  AND {fragments lower(concat(name, ' ', comment))}
ORDER BY database, table, position
