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
