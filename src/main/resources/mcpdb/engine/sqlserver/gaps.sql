SELECT 'routines, row policies and dependent views' AS subject, 'function,procedure,policy' AS kinds, 'VIEW DEFINITION' AS lacks
WHERE HAS_PERMS_BY_NAME(QUOTENAME(DB_NAME()), 'DATABASE', 'VIEW DEFINITION') = 0
UNION ALL
SELECT 'columns of table types, database triggers, full-text indexes, assemblies, XML schemas, Service Broker objects', '', '' WHERE {whole}
