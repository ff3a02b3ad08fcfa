SELECT DISTINCT OBJECT_SCHEMA_NAME(p.target_object_id) + '.' + OBJECT_NAME(p.target_object_id)
FROM sys.security_predicates p JOIN sys.security_policies y ON y.object_id = p.object_id
WHERE p.predicate_type = 0 AND y.is_enabled = 1
ORDER BY 1
