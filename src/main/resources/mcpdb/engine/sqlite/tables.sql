SELECT 'main' AS table_schema, name AS table_name, 'main' AS default_schema,
  CASE WHEN type = 'table' AND rootpage = 0 THEN 'virtual table' ELSE type END AS kind
FROM sqlite_master
WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite\_%' ESCAPE '\' AND {names name}
