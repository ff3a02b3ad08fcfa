-- Parameters come in rows of their own, since GROUP_CONCAT would cut a long list.
SELECT routine_schema AS table_schema, routine_name AS table_name, DATABASE() AS default_schema, LOWER(CAST(routine_type AS CHAR)) AS kind, '' AS arguments,
  CONCAT_WS(' ', CONCAT('returns ', CAST(dtd_identifier AS CHAR)), IF(is_deterministic = 'YES', 'deterministic', NULL),
    NULLIF(LOWER(CAST(sql_data_access AS CHAR)), 'contains sql'), IF(security_type = 'INVOKER', 'sql security invoker', NULL)) AS summary,
  CAST(routine_comment AS CHAR) AS comment,
  {figure COALESCE(NULLIF(CAST(routine_definition AS CHAR), ''), '(hidden: only its definer and accounts with SHOW_ROUTINE or a global SELECT see the source)')} AS definition, 0 AS position
FROM information_schema.routines
WHERE {scope routine_schema} AND {folded routine_name}
  AND {fragments LOWER(CONCAT(CONVERT(routine_name USING utf8mb4), ' ', CONVERT(routine_comment USING utf8mb4)))}
UNION ALL
SELECT specific_schema, specific_name, NULL, LOWER(CAST(routine_type AS CHAR)),
  CONCAT_WS(' ', NULLIF(LOWER(CAST(parameter_mode AS CHAR)), 'in'), CAST(parameter_name AS CHAR), CAST(dtd_identifier AS CHAR)), NULL, NULL, NULL, ordinal_position
FROM information_schema.parameters
WHERE {scope specific_schema} AND {folded specific_name} AND ordinal_position > 0
UNION ALL
SELECT event_schema, event_name, DATABASE(), 'event', '',
  CAST(LOWER(CONCAT_WS(' ', CONCAT('every ', interval_value, ' ', interval_field), CONCAT('at ', execute_at), status)) AS CHAR), CAST(event_comment AS CHAR),
  CAST(event_definition AS CHAR), 0
FROM information_schema.events WHERE {scope event_schema} AND {folded event_name} AND {fragments LOWER(CONVERT(event_name USING utf8mb4))}
