-- No value may be bound inside a versioned comment, which it could end.
SELECT t.table_schema, t.table_name, 'check', CONCAT('' /*!80016 , REPLACE(c.check_clause, '\\''', ''''), IF(t.enforced = 'NO', ' not enforced', '') */), 0
FROM information_schema.table_constraints t
/*!80016 JOIN information_schema.check_constraints c ON c.constraint_schema = t.constraint_schema AND c.constraint_name = t.constraint_name */
WHERE {scope t.table_schema} AND {names t.table_name} AND t.constraint_type = 'CHECK'
