SELECT schema_name AS name, schema_name IN {system} AS is_system FROM information_schema.schemata ORDER BY 1
