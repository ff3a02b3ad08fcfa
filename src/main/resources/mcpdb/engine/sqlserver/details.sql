SELECT s.name AS table_schema, o.name AS table_name, d.name, d.value
FROM sys.objects o
JOIN sys.schemas s ON s.schema_id = o.schema_id
JOIN (
  SELECT parent_object_id AS object_id, 'check' AS name,
    COALESCE(definition COLLATE DATABASE_DEFAULT, '(hidden)') + CASE WHEN is_disabled = 1 THEN ' disabled' ELSE '' END AS value FROM sys.check_constraints
  UNION ALL SELECT v.object_id, 'definition', COALESCE(m.definition COLLATE DATABASE_DEFAULT, 'encrypted, or hidden from an account without VIEW DEFINITION')
  FROM sys.views v LEFT JOIN sys.sql_modules m ON m.object_id = v.object_id
  UNION ALL SELECT object_id, 'stands for', base_object_name COLLATE DATABASE_DEFAULT FROM sys.synonyms
  UNION ALL SELECT object_id, 'system-versioned', 'FOR SYSTEM_TIME reads its history' FROM sys.tables WHERE temporal_type = 2
  UNION ALL SELECT k.object_id, 'partitioned by', c.name COLLATE DATABASE_DEFAULT
  FROM sys.index_columns k JOIN sys.columns c ON c.object_id = k.object_id AND c.column_id = k.column_id
  WHERE k.index_id < 2 AND k.partition_ordinal = 1
) d ON d.object_id = o.object_id
WHERE o.is_ms_shipped = 0 AND {names o.name}
