/* check sizes; needs definition */
-- Unlike sys.dm_db_partition_stats, these views need no right beyond seeing the table.
SELECT TOP (20) CASE WHEN s.name = SCHEMA_NAME() THEN '' ELSE s.name + '.' END + t.name AS name, SUM(a.total_pages) * 8192 AS bytes,
  SUM(CASE WHEN p.index_id < 2 AND a.type = 1 THEN p.[rows] ELSE 0 END) AS row_count
FROM sys.tables t
JOIN sys.schemas s ON s.schema_id = t.schema_id
JOIN sys.partitions p ON p.object_id = t.object_id
JOIN sys.allocation_units a ON a.container_id = CASE WHEN a.type = 2 THEN p.partition_id ELSE p.hobt_id END
WHERE t.is_ms_shipped = 0
GROUP BY s.name, t.name ORDER BY bytes DESC

/* check sequences; needs definition */
SELECT 'sequence' AS kind, s.name + '.' + t.name + '.' + c.name AS subject, CAST(c.last_value AS float) AS value,
  CASE y.name WHEN 'tinyint' THEN 255 WHEN 'smallint' THEN 32767 WHEN 'int' THEN 2147483647 WHEN 'bigint' THEN 9223372036854775807e0
    ELSE POWER(10e0, c.[precision]) - 1 END AS limit_value,
  'Widen the identity column to bigint before inserts fail.' AS remedy
FROM sys.identity_columns c
JOIN sys.tables t ON t.object_id = c.object_id
JOIN sys.schemas s ON s.schema_id = t.schema_id
LEFT JOIN sys.types y ON y.user_type_id = c.system_type_id
WHERE CAST(c.last_value AS float) > 0 AND CAST(c.increment_value AS float) > 0
UNION ALL
SELECT 'sequence', s.name + '.' + q.name, CAST(q.current_value AS float), CAST(q.maximum_value AS float),
  'Raise its MAXVALUE, or replace it with a bigint sequence.'
FROM sys.sequences q JOIN sys.schemas s ON s.schema_id = q.schema_id
WHERE q.is_cycling = 0 AND CAST(q.increment AS float) > 0

/* check files; needs definition */
-- Sizes are in pages of 8 KB. A log that may grow freely has a max_size of 2 TB.
SELECT 'memory' AS kind, 'file ' + name AS subject, FILEPROPERTY(name, 'SpaceUsed') * 8192e0 AS value,
  CASE WHEN growth = 0 OR max_size = 0 THEN size ELSE max_size END * 8192e0 AS limit_value,
  'Let the file grow, or add another: ALTER DATABASE … MODIFY FILE.' AS remedy
FROM sys.database_files WHERE type < 2 AND (growth = 0 OR max_size NOT IN (-1, 268435456))

/* check files; needs definition */
SELECT 'warning' AS severity,
  'the transaction log takes ' + CAST(f.log_pages / 131072 AS varchar(20)) + ' GB, more than the data, and its reuse waits for ' + d.log_reuse_wait_desc AS finding,
  CASE WHEN d.log_reuse_wait = 2 THEN 'Back up the log regularly, or use the SIMPLE recovery model.'
    ELSE 'End the oldest transaction (diagnose, topic activity), or mend the replica that lags.' END AS next_step
FROM sys.databases d
CROSS JOIN (SELECT SUM(CASE WHEN type = 1 THEN CAST(size AS bigint) END) AS log_pages, SUM(CASE WHEN type = 0 THEN CAST(size AS bigint) END) AS data_pages
  FROM sys.database_files) f
WHERE d.name = DB_NAME() AND d.log_reuse_wait IN (2, 4, 5, 6, 9) AND f.log_pages > 131072 AND f.log_pages > f.data_pages
UNION ALL
SELECT 'unchecked', 'sequences, and tables that this account cannot read, are hidden from it', 'GRANT VIEW DEFINITION TO <this account>;'
WHERE HAS_PERMS_BY_NAME(QUOTENAME(DB_NAME()), 'DATABASE', 'VIEW DEFINITION') = 0

/* check disks; if !azure */
SELECT DISTINCT 'disk' AS kind, 'volume ' + COALESCE(v.volume_mount_point, '') AS subject, v.total_bytes - v.available_bytes AS value, v.total_bytes AS limit_value,
  'Free space there, or files cannot grow.' AS remedy
FROM sys.database_files f CROSS APPLY sys.dm_os_volume_stats(DB_ID(), f.file_id) v WHERE f.type < 2

/* check disk latency */
SELECT 'warning' AS severity,
  'file ' + f.name + ' has taken ' + CAST(s.io_stall / (s.num_of_reads + s.num_of_writes) AS varchar(20)) + ' ms for each read or write since the start' AS finding,
  'Check the storage, and the scans in slow_queries.' AS next_step
FROM sys.dm_io_virtual_file_stats(DB_ID(), NULL) s JOIN sys.database_files f ON f.file_id = s.file_id
WHERE s.num_of_reads + s.num_of_writes > 10000 AND s.io_stall > 100 * (s.num_of_reads + s.num_of_writes)

/* check statistics; needs definition */
SELECT TOP (5) 'warning' AS severity,
  'the statistics of ' + c.name + '.' + t.name + ' are stale: ' + CAST(MAX(p.modification_counter) AS varchar(20)) + ' changes since they were made from '
    + CAST(MAX(p.[rows]) AS varchar(20)) + ' rows' AS finding,
  'UPDATE STATISTICS ' + QUOTENAME(c.name) + '.' + QUOTENAME(t.name) + ';' AS next_step
FROM sys.tables t JOIN sys.schemas c ON c.schema_id = t.schema_id JOIN sys.stats s ON s.object_id = t.object_id
CROSS APPLY sys.dm_db_stats_properties(s.object_id, s.stats_id) p
-- Otherwise the next statement that needs them updates them.
WHERE (s.no_recompute = 1 OR DATABASEPROPERTYEX(DB_NAME(), 'IsAutoUpdateStatistics') = 0) AND p.modification_counter > 10000 AND p.modification_counter > p.[rows] / 2
GROUP BY c.name, t.name ORDER BY MAX(p.modification_counter) DESC
