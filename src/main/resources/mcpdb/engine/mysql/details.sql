-- The server qualifies every name in a view, which would make equal databases differ.
SELECT table_schema, table_name, CAST(p.name AS CHAR) AS name, CAST(IF(p.name = 'definition',
    IF(view_definition = '', '(hidden: it takes the SHOW VIEW right)', REPLACE(view_definition, CONCAT('`', table_schema, '`.'), '')),
    CONCAT_WS(', ', IF(security_type = 'INVOKER', 'sql security invoker', NULL), IF(check_option = 'NONE', NULL, CONCAT('with ', LOWER(check_option), ' check option'))))
  AS CHAR) AS value, 0 AS position
FROM information_schema.views, (SELECT 'definition' AS name UNION ALL SELECT 'options') p WHERE {scope table_schema} AND {names table_name}
UNION ALL
SELECT table_schema, table_name, p.name, CAST(IF(p.name = 'engine', NULLIF(engine, 'InnoDB'), table_collation) AS CHAR), 0
FROM information_schema.tables, (SELECT 'engine' AS name UNION ALL SELECT 'collation') p
WHERE {scope table_schema} AND {names table_name}
UNION ALL
SELECT table_schema, table_name, IF(p.head, 'partitioned by', CONCAT('partition ', CAST(partition_name AS CHAR))), CAST(IF(p.head,
    CONCAT(partition_method, ' (', COALESCE(partition_expression, ''), ')', COALESCE(CONCAT(', then ', subpartition_method, ' (', subpartition_expression, ')'), '')),
    CASE WHEN subpartition_ordinal_position > 1 THEN CONCAT('with subpartition ', subpartition_name)
      WHEN partition_method LIKE 'RANGE%' THEN CONCAT('values less than (', partition_description, ')')
      WHEN partition_method LIKE 'LIST%' THEN CONCAT('values in (', partition_description, ')')
      ELSE CONCAT('number ', partition_ordinal_position) END) AS CHAR), 1000 + partition_ordinal_position - p.head
FROM information_schema.partitions, (SELECT 1 AS head UNION ALL SELECT 0) p
WHERE {scope table_schema} AND {names table_name} AND partition_name IS NOT NULL
  AND (NOT p.head OR partition_ordinal_position = 1 AND COALESCE(subpartition_ordinal_position, 1) = 1)
UNION ALL
SELECT event_object_schema, event_object_table, CONCAT('trigger ', CAST(trigger_name AS CHAR)),
  CONCAT(CAST(LOWER(CONCAT(action_timing, ' ', event_manipulation)) AS CHAR), IF(action_order > 1, CONCAT(' (number ', action_order, ')'), ''), ' ',
    COALESCE(NULLIF(CAST(action_statement AS CHAR), ''), '(hidden: it takes the TRIGGER right)')), action_order
FROM information_schema.triggers WHERE {scope event_object_schema} AND {names event_object_table}
UNION ALL
{checks}
