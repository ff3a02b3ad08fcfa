-- The actions come in rows of their own, since MariaDB would run a join row against row.
-- It hides them from an account that has nothing but SELECT. RESTRICT is the same as NO ACTION here.
SELECT table_schema, table_name, constraint_name AS name, ordinal_position AS position, column_name,
  referenced_table_schema AS to_schema, referenced_table_name AS to_table, referenced_column_name AS to_column,
  'unknown' AS on_delete, '' AS on_update
FROM information_schema.key_column_usage
WHERE {scope table_schema} AND referenced_table_name IS NOT NULL AND ({names table_name} OR {names referenced_table_name})
UNION ALL
SELECT constraint_schema, table_name, constraint_name, 0, NULL, NULL, NULL, NULL, NULLIF(CAST(delete_rule AS CHAR), 'RESTRICT'), NULLIF(CAST(update_rule AS CHAR), 'RESTRICT')
FROM information_schema.referential_constraints
WHERE {scope constraint_schema} AND {names table_name}
