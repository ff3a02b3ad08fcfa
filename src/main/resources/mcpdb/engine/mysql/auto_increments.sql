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
