/* check index use; if !read_only */
-- An index has no row of usage until it is first touched. Memory-optimized tables never have one.
SELECT NULLIF(s.name, COALESCE(SCHEMA_NAME(), 'dbo')) AS table_schema, t.name AS table_name, i.name,
  COALESCE(u.user_seeks + u.user_scans + u.user_lookups, 0) AS scans,
  (SELECT SUM(p.used_page_count) * 8192 FROM sys.dm_db_partition_stats p WHERE p.object_id = i.object_id AND p.index_id = i.index_id) AS bytes,
  'the server started' AS since, (SELECT DATEDIFF(second, sqlserver_start_time, GETDATE()) FROM sys.dm_os_sys_info) AS seconds
FROM sys.tables t
JOIN sys.schemas s ON s.schema_id = t.schema_id
JOIN sys.indexes i ON i.object_id = t.object_id AND i.type IN (2, 6) AND i.is_hypothetical = 0
LEFT JOIN sys.dm_db_index_usage_stats u ON u.database_id = DB_ID() AND u.object_id = i.object_id AND u.index_id = i.index_id
WHERE t.is_ms_shipped = 0 AND t.is_memory_optimized = 0

/* check the server's role; if read_only */
SELECT 'info' AS severity, 'this is a replica or a read-only database, which counts only its own reads: ask the primary about unused indexes' AS finding
