-- The checks become one UNION, so each column of theirs has a name after AS.
SELECT mariadb, NOT mariadb AND major < 8 AS old, NOT mariadb AND major >= 8 AS mysql8, @@performance_schema AS instrumented,
  IF(mariadb, 'information_schema', 'performance_schema') AS figures_schema,
  IF(mariadb, 'REPLICA MONITOR', 'REPLICATION CLIENT') AS replication_right,
  IF(mariadb, 'SHOW ALL REPLICAS STATUS', IF(major < 8 OR VERSION() REGEXP '^8[.]0[.](1?[0-9]|2[01])([^0-9]|$)', 'SHOW SLAVE STATUS', 'SHOW REPLICA STATUS')) AS replicas,
  -- A sample that the server has cut ends in dots.
  IF(mariadb OR major < 8, 'NULL', 'IF(query_sample_text LIKE ''%...'', NULL, NULLIF(query_sample_text, ''''))') AS sample,
  @@read_only AS is_read_only, @@innodb_read_only AS is_reader
FROM (SELECT VERSION() LIKE '%MariaDB%' AS mariadb, CAST(SUBSTRING_INDEX(VERSION(), '.', 1) AS UNSIGNED) AS major) v
