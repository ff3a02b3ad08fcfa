SELECT table_schema, table_name, column_name AS name, column_type AS type, is_nullable = 'YES' AS is_nullable,
  NULLIF(column_default, 'NULL') AS default_value,
  CONCAT_WS(' ', NULLIF(LOWER(extra), ''), CONCAT('as ', generation_expression), {detail CONCAT('collate ', collation_name)}) AS extra,
  {column source}
