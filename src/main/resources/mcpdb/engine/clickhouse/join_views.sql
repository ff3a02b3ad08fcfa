SELECT database AS table_schema, name, leftUTF8(as_select, 20000) AS body FROM system.tables WHERE database = currentDatabase() AND as_select != '' LIMIT 500
