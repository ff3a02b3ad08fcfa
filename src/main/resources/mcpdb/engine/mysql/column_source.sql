-- The end of both servers' columns.sql.
  column_comment AS comment, ordinal_position AS position,
  {chosen privileges NOT LIKE '%select%'} AS is_unreadable, {chosen extra LIKE '%INVISIBLE%'} AS is_omitted,
  {chosen data_type REGEXP 'json|vector|geom|point|string|polygon'} AS is_unordered
FROM information_schema.columns
WHERE {scope table_schema} AND {names table_name}
  AND {fragments LOWER(CONCAT(CONVERT(column_name USING utf8mb4), ' ', CONVERT(column_comment USING utf8mb4), ' ',
    CONVERT(IF(data_type IN ('enum', 'set'), column_type, '') USING utf8mb4)))}
