SELECT s.name AS table_schema, o.name AS table_name, d.name, d.value
FROM sys.objects o
JOIN sys.schemas s ON s.schema_id = o.schema_id
JOIN (
  SELECT parent_object_id AS object_id, 'check' AS name,
    COALESCE(definition COLLATE DATABASE_DEFAULT, '(hidden)') + CASE WHEN is_disabled = 1 THEN ' disabled' WHEN is_not_trusted = 1 THEN ' not trusted' ELSE '' END AS value FROM sys.check_constraints
  UNION ALL SELECT v.object_id, 'definition', COALESCE(m.definition COLLATE DATABASE_DEFAULT, '(hidden: encrypted, or hidden from an account without VIEW DEFINITION)')
  FROM sys.views v LEFT JOIN sys.sql_modules m ON m.object_id = v.object_id
  UNION ALL SELECT object_id, 'stands for', base_object_name COLLATE DATABASE_DEFAULT FROM sys.synonyms
  UNION ALL SELECT object_id, 'system-versioned', 'FOR SYSTEM_TIME reads its history' FROM sys.tables WHERE temporal_type = 2
  UNION ALL SELECT k.object_id, 'partitioned by', c.name COLLATE DATABASE_DEFAULT
  FROM sys.index_columns k JOIN sys.columns c ON c.object_id = k.object_id AND c.column_id = k.column_id
  WHERE k.index_id < 2 AND k.partition_ordinal = 1
  UNION ALL SELECT p.object_id, CONCAT('partition ', p.partition_number + CAST(f.boundary_value_on_right AS int)),
    CONCAT(CASE WHEN f.boundary_value_on_right = 1 THEN 'from ' ELSE 'up to ' END, CONVERT(nvarchar(4000), v.value, 126)) COLLATE DATABASE_DEFAULT
  FROM sys.partitions p JOIN sys.indexes i ON i.object_id = p.object_id AND i.index_id = p.index_id AND i.index_id < 2
  JOIN sys.partition_schemes h ON h.data_space_id = i.data_space_id JOIN sys.partition_functions f ON f.function_id = h.function_id
  JOIN sys.partition_range_values v ON v.function_id = f.function_id AND v.boundary_id = p.partition_number
  UNION ALL SELECT t.parent_id, 'trigger ' + t.name COLLATE DATABASE_DEFAULT,
    COALESCE(m.definition COLLATE DATABASE_DEFAULT, '(hidden)') + CASE WHEN t.is_disabled = 1 THEN ' (disabled)' ELSE '' END
  FROM sys.triggers t LEFT JOIN sys.sql_modules m ON m.object_id = t.object_id WHERE t.parent_class = 1
  UNION ALL SELECT r.target_object_id, 'policy ' + y.name COLLATE DATABASE_DEFAULT,
    CONCAT(LOWER(r.predicate_type_desc) COLLATE DATABASE_DEFAULT, ' ', LOWER(r.operation_desc) COLLATE DATABASE_DEFAULT + ' ',
      r.predicate_definition COLLATE DATABASE_DEFAULT, CASE WHEN y.is_enabled = 0 THEN ' (disabled)' END)
  FROM sys.security_predicates r JOIN sys.security_policies y ON y.object_id = r.object_id
) d ON d.object_id = o.object_id
WHERE o.is_ms_shipped = 0 AND {names o.name}
