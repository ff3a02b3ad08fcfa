-- A bare name in a body means one in the body's own schema, or else in dbo. Another database's objects are not read.
SELECT {mention} AS mention, CASE WHEN o.type = 'U' THEN 'table' WHEN o.type = 'V' THEN 'view' ELSE 'function' END AS kind,
  SCHEMA_NAME(o.schema_id) AS schema_name, o.name, CASE WHEN o.type = 'U' THEN N'SELECT 1' ELSE OBJECT_DEFINITION(o.object_id) END AS body,
  CASE WHEN o.type = 'U' THEN 1 ELSE 0 END AS is_filtered, SCHEMA_NAME(o.schema_id) AS scope
FROM sys.objects o
WHERE ? IN (N'', DB_NAME()) AND o.object_id = COALESCE(OBJECT_ID(?), OBJECT_ID(?))
  AND (o.type IN ('V', 'FN', 'IF', 'TF', 'FS', 'FT') OR EXISTS (
    SELECT 1 FROM sys.security_predicates p JOIN sys.security_policies y ON y.object_id = p.object_id
    WHERE p.target_object_id = o.object_id AND p.predicate_type = 0 AND y.is_enabled = 1))
