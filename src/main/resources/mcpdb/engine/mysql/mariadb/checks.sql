SELECT constraint_schema, table_name, 'check', CONCAT('(', check_clause, ')'), 0
FROM information_schema.check_constraints WHERE {scope constraint_schema} AND {names table_name}
