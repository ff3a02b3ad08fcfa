SELECT {mention} AS mention, 'function' AS kind, '' AS schema_name, name, if(origin = 'SQLUserDefined', create_query, '') AS body,
  'runs a program on the server' AS effect, 0 AS is_filtered, '' AS scope
FROM system.functions WHERE origin != 'System'
