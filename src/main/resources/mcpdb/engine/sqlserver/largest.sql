-- Unlike sys.dm_db_partition_stats, these views need no right beyond seeing the table.
SELECT TOP (20) CASE WHEN s.name = SCHEMA_NAME() THEN '' ELSE s.name + '.' END + t.name AS name, SUM(a.total_pages) * 8192 AS bytes,
  SUM(CASE WHEN p.index_id < 2 AND a.type = 1 THEN p.[rows] ELSE 0 END) AS row_count
FROM sys.tables t
JOIN sys.schemas s ON s.schema_id = t.schema_id
JOIN sys.partitions p ON p.object_id = t.object_id
JOIN sys.allocation_units a ON a.container_id = CASE WHEN a.type = 2 THEN p.partition_id ELSE p.hobt_id END
WHERE t.is_ms_shipped = 0
GROUP BY s.name, t.name ORDER BY bytes DESC
