-- A window in place of a join, which MariaDB would run row against row.
-- MariaDB hides the actions from an account that has nothing but SELECT.
SELECT * FROM (
  SELECT table_schema, table_name, name, position, column_name, to_schema, to_table, to_column,
    COALESCE(MAX(delete_rule) OVER same, 'unknown') AS on_delete, MAX(update_rule) OVER same AS on_update
  FROM (
    SELECT table_schema, table_name, constraint_name AS name, ordinal_position AS position, column_name,
      referenced_table_schema AS to_schema, referenced_table_name AS to_table, referenced_column_name AS to_column,
      NULL AS delete_rule, NULL AS update_rule
    FROM information_schema.key_column_usage
    WHERE {scope table_schema} AND referenced_table_name IS NOT NULL AND ({names table_name} OR {names referenced_table_name})
    UNION ALL
    SELECT constraint_schema, table_name, constraint_name, 0, NULL, NULL, NULL, NULL, delete_rule, update_rule
    FROM information_schema.referential_constraints
    WHERE {scope constraint_schema} AND {names table_name}
  ) parts
  WINDOW same AS (PARTITION BY table_schema, table_name, name)
) whole
WHERE position > 0
ORDER BY table_schema, table_name, name, position
