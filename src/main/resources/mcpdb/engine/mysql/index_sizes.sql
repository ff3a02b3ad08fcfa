SELECT NULLIF(database_name, DATABASE()) AS table_schema, SUBSTRING_INDEX(table_name, '#', 1) AS table_name, index_name AS name,
  stat_value * @@innodb_page_size AS bytes
FROM mysql.innodb_index_stats WHERE {own database_name} AND stat_name = 'size'
