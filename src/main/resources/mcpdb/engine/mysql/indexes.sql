SELECT table_schema, table_name, index_name AS name, seq_in_index AS position,
  COALESCE(column_name /*!80013 , REPLACE(expression, '\\''', '''') */) AS key_name,
  collation = 'D' AS is_descending, index_name = 'PRIMARY' AS is_primary, non_unique = 0 AS is_unique,
  LOWER(NULLIF(index_type, 'BTREE')) AS method,
  CONCAT_WS(', ', IF(index_type = 'BTREE', CONCAT('prefix ', column_name, '(', sub_part, ')'), NULL)
    /*!80000 , IF(is_visible = 'NO' AND seq_in_index = 1, 'invisible', NULL) */) AS extra
FROM information_schema.statistics
WHERE {scope table_schema} AND {names table_name}
