-- A row count makes the server open the table.
SELECT table_schema, table_name, DATABASE() AS default_schema,
  CASE table_type WHEN 'BASE TABLE' THEN 'table' WHEN 'SYSTEM VERSIONED' THEN 'system-versioned table' ELSE LOWER(table_type) END AS kind,
  {figure IF(table_type LIKE '%VIEW', NULL, table_rows)} AS estimated_rows,
  NULLIF(table_comment, 'VIEW') AS comment
FROM information_schema.tables
WHERE {scope table_schema} AND {names table_name}
