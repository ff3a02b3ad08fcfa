-- Each catalog table gets the name as a constant, or the server would look through all tables.
-- MySQL lists information_schema in lower case and its tables in upper case, but reads them in any.
SELECT {mention} AS mention, c.table_schema AS schema_name, c.table_name AS name, c.ordinal_position AS position, c.column_name,
  c.generation_expression AS expression, c.extra LIKE '%INVISIBLE%' AS is_unlisted, c.column_key = 'PRI' AS is_key, c.table_schema AS scope,
  IF(c.ordinal_position = 1, (SELECT view_definition FROM information_schema.views
    WHERE table_schema = COALESCE(NULLIF({schema}, ''), NULLIF({scope}, ''), DATABASE()) AND table_name = {name} LIMIT 1), NULL) AS query,
  c.ordinal_position = 1 AND EXISTS (SELECT 1 FROM information_schema.tables
    WHERE table_schema = COALESCE(NULLIF({schema}, ''), NULLIF({scope}, ''), DATABASE()) AND table_name = {name} AND engine = 'MRG_MYISAM') AS is_opaque
FROM information_schema.columns c
WHERE c.table_schema = IF(LOWER({schema}) = 'information_schema', 'information_schema', COALESCE(NULLIF({schema}, ''), NULLIF({scope}, ''), DATABASE()))
  AND c.table_name = IF(LOWER(COALESCE(NULLIF({schema}, ''), NULLIF({scope}, ''), DATABASE())) = 'information_schema', UPPER({name}), {name})
