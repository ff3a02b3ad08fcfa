SELECT c.oid::regclass::text
FROM pg_class c, (SELECT oid AS reader FROM pg_roles WHERE rolname = current_user) m
WHERE has_any_column_privilege(c.oid, 'SELECT') AND {row security}
ORDER BY 1
