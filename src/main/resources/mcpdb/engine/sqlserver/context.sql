-- sys.sql_expression_dependencies would fail for an account that only reads.
SELECT DISTINCT TABLE_SCHEMA AS table_schema, TABLE_NAME AS table_name, 'used by views' AS name, VIEW_SCHEMA + '.' + VIEW_NAME AS value
FROM INFORMATION_SCHEMA.VIEW_TABLE_USAGE WHERE {named TABLE_NAME}
