-- Sizes are in pages of 8 KB. A log that may grow freely has a max_size of 2 TB.
SELECT 'memory' AS kind, 'file ' + name AS subject, FILEPROPERTY(name, 'SpaceUsed') * 8192e0 AS value,
  CASE WHEN growth = 0 OR max_size = 0 THEN size ELSE max_size END * 8192e0 AS limit_value,
  'Let the file grow, or add another: ALTER DATABASE … MODIFY FILE.' AS remedy
FROM sys.database_files WHERE type < 2 AND (growth = 0 OR max_size NOT IN (-1, 268435456))
