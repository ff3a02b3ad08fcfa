-- A view's text names each table with its database. view_table_usage is in MySQL 8 alone.
SELECT t.table_schema, t.table_name, 'used by views' AS name,
  CAST(IF(v.table_schema = DATABASE(), v.table_name, CONCAT(v.table_schema, '.', v.table_name)) AS CHAR) AS value
FROM information_schema.tables t JOIN information_schema.views v
  ON LOCATE(CAST(CONCAT('`', REPLACE(t.table_schema, '`', '``'), '`.`', REPLACE(t.table_name, '`', '``'), '`') AS BINARY), CAST(v.view_definition AS BINARY)) > 0
WHERE {scope t.table_schema} AND {named t.table_name} AND {scope v.table_schema}
UNION ALL
SELECT DISTINCT table_schema, table_name, 'access', 'this account has rights on single columns, and the server does not list others'
FROM information_schema.column_privileges WHERE {scope table_schema} AND {named table_name} AND grantee = {grantee} AND privilege_type = 'SELECT'
