-- Functions belong to the server, and not to a database.
SELECT '' AS table_schema, name AS table_name, 'function' AS kind,
  extract(create_query, ' AS [(]*([^()>]*)[)]* -> ') AS arguments, create_query AS definition
FROM system.functions WHERE origin != 'System' AND {folded name} AND {fragments lower(name)}
