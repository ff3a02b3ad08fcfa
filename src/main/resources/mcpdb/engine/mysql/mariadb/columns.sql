-- Columns come in their order; sorting them would copy every row once more.
SELECT table_schema, table_name, column_name AS name, column_type AS type, is_nullable = 'YES' AS is_nullable,
  NULLIF(column_default, 'NULL') AS default_value,
  CONCAT_WS(' ', NULLIF(LOWER(extra), ''), CONCAT('as ', generation_expression), {figure CONCAT('collate ', collation_name)}) AS extra,
  column_comment AS comment
FROM information_schema.columns
WHERE {scope table_schema} AND {names table_name}
  AND {fragments LOWER(CONCAT(CONVERT(column_name USING utf8mb4), ' ', CONVERT(column_comment USING utf8mb4)))}
