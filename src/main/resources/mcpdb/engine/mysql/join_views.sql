SELECT CAST(table_schema AS CHAR) AS table_schema, CAST(table_name AS CHAR) AS name, LEFT(CAST(view_definition AS CHAR), 20000) AS body
FROM information_schema.views WHERE table_schema = DATABASE() LIMIT 500
