SELECT name, total_bytes AS bytes, total_rows AS row_count
FROM system.tables WHERE database = currentDatabase() AND total_bytes > 0 ORDER BY bytes DESC LIMIT 20
