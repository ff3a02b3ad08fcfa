-- A system view is listed only when it is asked for with its schema.
SELECT s.name AS table_schema, o.name AS table_name, COALESCE(SCHEMA_NAME(), 'dbo') AS default_schema,
  CASE WHEN o.type = 'V' THEN 'view' WHEN o.type = 'SN' THEN 'synonym' WHEN t.is_memory_optimized = 1 THEN 'memory-optimized table'
    WHEN t.is_external = 1 THEN 'external table' ELSE 'table' END AS kind,
  p.row_count AS estimated_rows, CAST(e.value AS nvarchar(4000)) AS comment
FROM sys.all_objects o
JOIN sys.schemas s ON s.schema_id = o.schema_id
LEFT JOIN sys.tables t ON t.object_id = o.object_id
LEFT JOIN (SELECT object_id, SUM([rows]) AS row_count FROM sys.partitions WHERE index_id < 2 GROUP BY object_id) p
  ON p.object_id = o.object_id AND t.is_memory_optimized = 0
LEFT JOIN sys.extended_properties e ON e.class = 1 AND e.major_id = o.object_id AND e.minor_id = 0 AND e.name = 'MS_Description'
WHERE o.type IN ('U', 'V', 'SN') AND {names o.name} AND (o.is_ms_shipped = 0 OR {schemas s.name})
