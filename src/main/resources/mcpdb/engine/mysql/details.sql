-- The server qualifies every name in a view, which would make equal databases differ.
SELECT table_schema, table_name, 'definition' AS name,
  IF(view_definition = '', '(hidden: it takes the SHOW VIEW right)', REPLACE(view_definition, CONCAT('`', table_schema, '`.'), '')) AS value
FROM information_schema.views WHERE {scope table_schema} AND {names table_name}
UNION ALL
SELECT table_schema, table_name, p.name, IF(p.name = 'engine', NULLIF(engine, 'InnoDB'), table_collation)
FROM information_schema.tables, (SELECT 'engine' AS name UNION ALL SELECT 'collation') p
WHERE {scope table_schema} AND {names table_name}
UNION ALL
SELECT table_schema, table_name, 'partitioned by', CONCAT(partition_method, ' (', COALESCE(partition_expression, ''), ')')
FROM information_schema.partitions
WHERE {scope table_schema} AND {names table_name} AND partition_ordinal_position = 1 AND COALESCE(subpartition_ordinal_position, 1) = 1
UNION ALL
SELECT table_schema, table_name, 'no columns shown',
  'the view may call a function for which this account lacks GRANT EXECUTE ON FUNCTION, or use something that no longer exists'
FROM information_schema.views WHERE {scope table_schema} AND {names table_name} AND (table_schema, table_name) NOT IN (
  SELECT table_schema, table_name FROM information_schema.columns WHERE {scope table_schema} AND {names table_name})
UNION ALL
{checks}
