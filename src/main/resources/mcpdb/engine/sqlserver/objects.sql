-- Definitions are NULL to an account without VIEW DEFINITION. The source of a routine holds its parameters in full.
SELECT s.name AS table_schema, o.name AS table_name, COALESCE(SCHEMA_NAME(), 'dbo') AS default_schema,
  CASE WHEN o.type IN ('P', 'PC') THEN 'procedure' ELSE 'function' END AS kind, CAST(NULL AS nvarchar(max)) AS arguments,
  CASE WHEN o.type IN ('IF', 'TF', 'FT') THEN 'returns table' ELSE 'returns ' + TYPE_NAME(r.user_type_id) END COLLATE DATABASE_DEFAULT AS summary,
  CAST(e.value AS nvarchar(4000)) COLLATE DATABASE_DEFAULT AS comment,
  {figure COALESCE(m.definition COLLATE DATABASE_DEFAULT, '(hidden: encrypted, or it takes VIEW DEFINITION)')} AS definition, 0 AS position
FROM sys.objects o
JOIN sys.schemas s ON s.schema_id = o.schema_id
LEFT JOIN sys.sql_modules m ON m.object_id = o.object_id
LEFT JOIN sys.parameters r ON r.object_id = o.object_id AND r.parameter_id = 0
LEFT JOIN sys.extended_properties e ON e.class = 1 AND e.major_id = o.object_id AND e.minor_id = 0 AND e.name = 'MS_Description'
WHERE o.type IN ('P', 'PC', 'FN', 'FS', 'IF', 'TF', 'FT', 'AF') AND o.is_ms_shipped = 0 AND {folded o.name}
  AND ({fragments LOWER(o.name COLLATE Latin1_General_CI_AS)} OR e.major_id IS NOT NULL)
UNION ALL
SELECT SCHEMA_NAME(o.schema_id), o.name, NULL, CASE WHEN o.type IN ('P', 'PC') THEN 'procedure' ELSE 'function' END,
  (p.name + ' ' + COALESCE(TYPE_NAME(p.user_type_id), '') + CASE WHEN p.is_output = 1 THEN ' output' ELSE '' END) COLLATE DATABASE_DEFAULT, NULL, NULL, NULL, p.parameter_id
FROM sys.objects o JOIN sys.parameters p ON p.object_id = o.object_id AND p.parameter_id > 0
WHERE o.is_ms_shipped = 0 AND {folded o.name}
UNION ALL
SELECT SCHEMA_NAME(schema_id), name, COALESCE(SCHEMA_NAME(), 'dbo'), 'sequence', NULL,
  CONCAT(TYPE_NAME(user_type_id), ' start ', CAST(start_value AS varchar(40)), ' increment ', CAST(increment AS varchar(40)), ' min ', CAST(minimum_value AS varchar(40)),
    ' max ', CAST(maximum_value AS varchar(40)), CASE WHEN is_cycling = 1 THEN ' cycle' END) COLLATE DATABASE_DEFAULT, NULL, NULL, 0
FROM sys.sequences WHERE {folded name} AND {fragments LOWER(name COLLATE Latin1_General_CI_AS)}
UNION ALL
SELECT SCHEMA_NAME(schema_id), name, COALESCE(SCHEMA_NAME(), 'dbo'), 'type', NULL,
  CASE WHEN is_table_type = 1 THEN 'table' ELSE CONCAT(TYPE_NAME(system_type_id), ' of ', max_length, ' bytes, precision ', [precision], ', scale ', scale,
    CASE WHEN is_nullable = 0 THEN ' not null' END) END COLLATE DATABASE_DEFAULT, NULL, NULL, 0
FROM sys.types WHERE is_user_defined = 1 AND {folded name} AND {fragments LOWER(name COLLATE Latin1_General_CI_AS)}
UNION ALL
SELECT '', 'collation', COALESCE(SCHEMA_NAME(), 'dbo'), 'default', NULL,
  CAST(DATABASEPROPERTYEX(DB_NAME(), 'Collation') AS nvarchar(128)) COLLATE DATABASE_DEFAULT, NULL, NULL, 0 WHERE {whole}
