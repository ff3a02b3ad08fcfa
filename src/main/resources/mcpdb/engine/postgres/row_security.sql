-- Whether row security holds rows of the table c back from the role m.reader. A policy that lets every row through does not.
(c.relrowsecurity
  AND NOT (SELECT rolsuper OR rolbypassrls FROM pg_catalog.pg_roles WHERE oid = m.reader)
  AND (c.relforcerowsecurity OR NOT pg_catalog.pg_has_role(m.reader, c.relowner, 'USAGE'))
  AND NOT coalesce((SELECT bool_or(y.polpermissive AND pg_catalog.pg_get_expr(y.polqual, y.polrelid) = 'true') AND bool_and(y.polpermissive)
    FROM pg_catalog.pg_policy y WHERE {policy applies}), false))
