/* check sizes */
SELECT CONCAT_WS('.', NULLIF(table_schema, DATABASE()), table_name) AS name, data_length + index_length AS bytes, table_rows AS row_count
FROM information_schema.tables
WHERE {own table_schema} AND table_type IN ('BASE TABLE', 'SYSTEM VERSIONED')
ORDER BY 2 DESC LIMIT 20

/* check auto-increments */
-- Grouped in place of a join, which MariaDB would run row against row.
SELECT 'sequence' AS kind, CONCAT_WS('.', NULLIF(table_schema, DATABASE()), table_name, MAX(column_name)) AS subject,
  MAX(used) AS value, MAX(most) AS limit_value, 'Move the column to a wider integer type before inserts fail.' AS remedy
FROM (
  SELECT table_schema, table_name, NULL AS column_name, auto_increment - 1 AS used, NULL AS most
  FROM information_schema.tables WHERE {own table_schema} AND auto_increment > 64
  UNION ALL
  SELECT table_schema, table_name, column_name, NULL,
    POW(2, CASE data_type WHEN 'tinyint' THEN 7 WHEN 'smallint' THEN 15 WHEN 'mediumint' THEN 23 WHEN 'int' THEN 31 ELSE 63 END
      + (column_type LIKE '%unsigned%')) - 1
  FROM information_schema.columns WHERE {own table_schema} AND extra LIKE '%auto_increment%'
) parts
GROUP BY table_schema, table_name HAVING MAX(used) > MAX(most) / 2

/* check sequences; if mariadb */
SELECT NULLIF(table_schema, DATABASE()) AS table_schema, table_name AS table_name
FROM information_schema.tables WHERE {own table_schema} AND table_type = 'SEQUENCE'

/* check bloat and crashed tables */
-- Tables in a shared tablespace all report its free space, so only a figure that a table has to itself counts.
SELECT IF(MIN(problem) = 'crashed', 'critical', IF(MIN(problem) IN ('free', 'full'), 'warning', 'notice')) AS severity,
  CONCAT('table ', MIN(name), CASE MIN(problem)
    WHEN 'crashed' THEN ' is marked as crashed, and cannot be read'
    WHEN 'full' THEN ' is near the most that it can hold'
    WHEN 'free' THEN CONCAT(' is bloated: ', ROUND(MIN(data_free) / 1048576), ' MB of its file are free, and ', ROUND(MIN(used) / 1048576), ' MB are in use')
    WHEN 'stale' THEN ' has STATS_AUTO_RECALC=0, so its statistics go stale'
    ELSE ' is a MyISAM table, on which each write blocks all reads and a crash loses data' END) AS finding,
  CASE MIN(problem) WHEN 'crashed' THEN CONCAT('REPAIR TABLE ', MIN(quoted), ';') WHEN 'free' THEN CONCAT('OPTIMIZE TABLE ', MIN(quoted), ';')
    WHEN 'stale' THEN CONCAT('ANALYZE TABLE ', MIN(quoted), ';') ELSE 'Move it to InnoDB.' END AS next_step
FROM (
  SELECT CONCAT_WS('.', NULLIF(table_schema, DATABASE()), table_name) AS name, data_free, data_length + index_length AS used,
    CONCAT('`', REPLACE(table_schema, '`', '``'), '`.`', REPLACE(table_name, '`', '``'), '`') AS quoted,
    CASE WHEN engine IS NULL AND table_comment REGEXP 'crashed|Incorrect (key )?file|corrupt' THEN 'crashed'
      WHEN engine IN ('MEMORY', 'MyISAM') AND data_length > 0.9 * NULLIF(max_data_length, 0) THEN 'full'
      WHEN data_free > GREATEST(16777216, data_length + index_length) AND create_options NOT LIKE '%partitioned%' THEN 'free'
      WHEN create_options LIKE '%stats_auto_recalc=0%' THEN 'stale'
      WHEN engine = 'MyISAM' AND table_rows >= 10000 THEN 'myisam' END AS problem
  FROM information_schema.tables WHERE {own table_schema} AND table_type <> 'VIEW') t
WHERE problem IS NOT NULL GROUP BY IF(problem = 'free', CONCAT('/', data_free), name) HAVING COUNT(*) = 1 ORDER BY 1 LIMIT 10

/* check primary keys */
SELECT 'notice' AS severity, CONCAT('table ', CONCAT_WS('.', NULLIF(table_schema, DATABASE()), table_name), ' has about ', MAX(table_rows), ' rows and no primary key, so a replica scans it for each changed row') AS finding
FROM (SELECT table_schema, table_name, table_rows, 0 AS keyed FROM information_schema.tables WHERE {own table_schema} AND engine = 'InnoDB' AND table_rows >= 10000
  UNION ALL SELECT table_schema, table_name, NULL, 1 FROM information_schema.columns WHERE {own table_schema} AND column_key = 'PRI') parts
GROUP BY table_schema, table_name HAVING MAX(keyed) = 0 ORDER BY MAX(table_rows) DESC LIMIT 2

/* check purge; needs process */
SELECT IF(`count` > 100000, 'warning', 'notice') AS severity, CONCAT('the old row versions of ', `count`, ' transactions are not purged yet (history list length), which slows reads') AS finding,
  'Look for an old open transaction in the activity topic.' AS next_step
FROM information_schema.innodb_metrics WHERE name = 'trx_rseg_history_len' AND `count` > 5000
