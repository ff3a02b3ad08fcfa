-- Definitions are NULL to an account without VIEW DEFINITION.
SELECT s.name AS table_schema, o.name AS table_name, c.name,
  COALESCE(y.name, b.name) + CASE
    WHEN y.name IN ('char', 'varchar', 'nchar', 'nvarchar', 'binary', 'varbinary') THEN '(' + CASE WHEN c.max_length = -1 THEN 'max'
      ELSE CAST(c.max_length / CASE WHEN y.name IN ('nchar', 'nvarchar') THEN 2 ELSE 1 END AS varchar(10)) END + ')'
    WHEN y.name IN ('decimal', 'numeric') THEN '(' + CAST(c.[precision] AS varchar(10)) + ',' + CAST(c.scale AS varchar(10)) + ')'
    WHEN y.name IN ('datetime2', 'datetimeoffset', 'time') THEN '(' + CAST(c.scale AS varchar(10)) + ')'
    ELSE '' END AS type,
  c.is_nullable,
  CASE WHEN c.default_object_id <> 0 THEN COALESCE(d.definition, '(hidden)') END AS default_value,
  LTRIM(CONCAT(CASE WHEN c.is_identity = 1 THEN 'identity' + COALESCE(NULLIF(CONCAT('(', CAST(i.seed_value AS varchar(40)), ',', CAST(i.increment_value AS varchar(40)), ')'), '(1,1)'), '')
    WHEN c.is_computed = 1 THEN 'as ' + COALESCE(k.definition, '(hidden)') + CASE WHEN k.is_persisted = 1 THEN ' persisted' ELSE '' END
    WHEN c.generated_always_type > 0 THEN 'generated always'
    WHEN y.is_user_defined = 1 THEN 'based on ' + b.name END COLLATE DATABASE_DEFAULT,
    CASE WHEN c.is_masked = 1 THEN ' dynamically masked' END,
    CASE WHEN c.collation_name COLLATE DATABASE_DEFAULT <> CAST(DATABASEPROPERTYEX(DB_NAME(), 'Collation') AS nvarchar(128))
      THEN ' collate ' + c.collation_name COLLATE DATABASE_DEFAULT END)) AS extra,
  {chosen 1 - HAS_PERMS_BY_NAME(QUOTENAME(s.name) + '.' + QUOTENAME(o.name), 'OBJECT', 'SELECT', QUOTENAME(c.name), 'COLUMN')} AS is_unreadable,
  {chosen c.is_hidden} AS is_omitted,
  {chosen CASE WHEN y.name IN ('text', 'ntext', 'image', 'xml', 'geography', 'geometry', 'json', 'vector') OR c.encryption_type IS NOT NULL THEN 1 END} AS is_unordered,
  CAST(e.value AS nvarchar(4000)) AS comment
FROM sys.all_objects o
JOIN sys.schemas s ON s.schema_id = o.schema_id
JOIN sys.all_columns c ON c.object_id = o.object_id
LEFT JOIN sys.types y ON y.user_type_id = c.user_type_id
LEFT JOIN sys.types b ON b.user_type_id = c.system_type_id
LEFT JOIN sys.default_constraints d ON d.parent_object_id = c.object_id AND d.parent_column_id = c.column_id
LEFT JOIN sys.identity_columns i ON i.object_id = c.object_id AND i.column_id = c.column_id
LEFT JOIN sys.computed_columns k ON k.object_id = c.object_id AND k.column_id = c.column_id
LEFT JOIN sys.extended_properties e ON e.class = 1 AND e.major_id = c.object_id AND e.minor_id = c.column_id AND e.name = 'MS_Description'
WHERE o.type IN ('U', 'V') AND {names o.name} AND (o.is_ms_shipped = 0 OR {schemas s.name})
  AND ({fragments LOWER(c.name COLLATE Latin1_General_CI_AS)} OR e.major_id IS NOT NULL)
ORDER BY c.object_id, c.column_id
