-- Without these rights the server lists nothing, and does not say so.
SELECT g.subject, g.kinds, g.lacks
FROM (SELECT 'triggers' AS subject, 'trigger' AS kinds, 'TRIGGER' AS lacks
  UNION ALL SELECT 'routines', 'function,procedure', 'EXECUTE' UNION ALL SELECT 'events', 'event', 'EVENT') g
WHERE NOT EXISTS (SELECT 1 FROM information_schema.user_privileges
    WHERE grantee = {grantee} AND (privilege_type = CAST(g.lacks AS BINARY) OR g.lacks = 'EXECUTE' AND privilege_type IN ('SHOW_ROUTINE', 'SELECT')))
  AND NOT EXISTS (SELECT 1 FROM information_schema.schema_privileges
    WHERE grantee = {grantee} AND CAST(DATABASE() AS BINARY) LIKE CAST(table_schema AS BINARY) AND privilege_type = CAST(g.lacks AS BINARY))
UNION ALL
SELECT 'view algorithms', '', '' FROM DUAL WHERE {whole}
UNION ALL
SELECT 'SQL modes of stored code', '', '' FROM DUAL WHERE {whole}
UNION ALL
SELECT 'start and end times of events', '', '' FROM information_schema.events WHERE {whole} AND {scope event_schema}
UNION ALL
SELECT 'application-time periods', '', '' FROM DUAL WHERE {whole} AND VERSION() LIKE '%MariaDB%'
