SELECT name, is_aggregate, origin, create_query FROM system.functions
