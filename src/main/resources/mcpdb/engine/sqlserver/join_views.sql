SELECT TOP (500) SCHEMA_NAME(v.schema_id) AS table_schema, v.name, LEFT(m.definition, 20000) AS body
FROM sys.views v JOIN sys.sql_modules m ON m.object_id = v.object_id
