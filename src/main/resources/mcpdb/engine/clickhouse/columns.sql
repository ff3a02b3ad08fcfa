SELECT database AS table_schema, table AS table_name, name, position, type,
  match(type, '^(LowCardinality[(])?Nullable|^(Dynamic|Variant)') AS is_nullable,
  if(default_kind = 'DEFAULT', default_expression, '') AS default_value,
  trimBoth(concat(if(default_kind IN ('', 'DEFAULT'), '', concat(lower(default_kind), ' ', default_expression)), ' ', compression_codec)) AS extra, comment,
  {chosen default_kind NOT IN ('', 'DEFAULT')} AS is_omitted, {chosen match(type, '(^|[( ])(AggregateFunction|JSON|Object|Dynamic|Variant|QBit)')} AS is_unordered
FROM system.columns
WHERE (database = currentDatabase() OR {schemas database}) AND {names table}
  AND {fragments lower(concat(name, ' ', comment, ' ', if(type LIKE '%Enum%', type, '')))}
