-- The column's collation compares names as the server does when it calls one: without case and accents.
SELECT {mention} AS mention, CAST(LOWER(routine_type) AS CHAR) AS kind, CAST(routine_schema AS CHAR) AS schema_name, CAST(routine_name AS CHAR) AS name,
  '' AS body, '' AS scope
FROM information_schema.routines WHERE routine_schema = COALESCE(NULLIF(?, ''), DATABASE()) AND routine_name = ? AND routine_type = ?
