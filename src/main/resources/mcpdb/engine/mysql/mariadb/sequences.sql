SELECT NULLIF(table_schema, DATABASE()) AS table_schema, table_name
FROM information_schema.tables WHERE {own table_schema} AND table_type = 'SEQUENCE'
