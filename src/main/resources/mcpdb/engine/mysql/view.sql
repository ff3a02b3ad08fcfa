SELECT {mention} AS mention, 'view' AS kind, CAST(table_schema AS CHAR) AS schema_name, CAST(table_name AS CHAR) AS name,
  CAST(view_definition AS CHAR) AS body, CAST(table_schema AS CHAR) AS scope
FROM information_schema.views WHERE table_schema = COALESCE(NULLIF(?, ''), DATABASE()) AND table_name = ?
