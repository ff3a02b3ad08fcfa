SELECT CONCAT_WS('.', NULLIF(table_schema, DATABASE()), table_name) AS name, data_length + index_length AS bytes, table_rows AS row_count
FROM information_schema.tables
WHERE {own table_schema} AND table_type IN ('BASE TABLE', 'SYSTEM VERSIONED')
ORDER BY 2 DESC LIMIT 20
