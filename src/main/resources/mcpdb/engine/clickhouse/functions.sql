SELECT name, origin, create_query FROM system.functions WHERE origin != 'System'
