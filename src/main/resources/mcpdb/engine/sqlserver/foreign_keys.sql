SELECT s.name AS table_schema, o.name AS table_name, f.name, c.name AS column_name,
  rs.name AS to_schema, r.name AS to_table, rc.name AS to_column,
  f.delete_referential_action_desc AS on_delete, f.update_referential_action_desc AS on_update,
  CASE WHEN f.is_disabled = 1 THEN 'disabled' WHEN f.is_not_trusted = 1 THEN 'not trusted' END AS extra
FROM sys.foreign_keys f
JOIN sys.foreign_key_columns k ON k.constraint_object_id = f.object_id
JOIN sys.tables o ON o.object_id = f.parent_object_id
JOIN sys.schemas s ON s.schema_id = o.schema_id
JOIN sys.columns c ON c.object_id = k.parent_object_id AND c.column_id = k.parent_column_id
JOIN sys.tables r ON r.object_id = f.referenced_object_id
JOIN sys.schemas rs ON rs.schema_id = r.schema_id
JOIN sys.columns rc ON rc.object_id = k.referenced_object_id AND rc.column_id = k.referenced_column_id
WHERE {names o.name} OR {names r.name}
ORDER BY f.object_id, k.constraint_column_id
