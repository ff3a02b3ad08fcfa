SELECT 'sequence' AS kind, s.name + '.' + t.name + '.' + c.name AS subject, CAST(c.last_value AS float) AS value,
  CASE y.name WHEN 'tinyint' THEN 255 WHEN 'smallint' THEN 32767 WHEN 'int' THEN 2147483647 WHEN 'bigint' THEN 9223372036854775807e0
    ELSE POWER(10e0, c.[precision]) - 1 END AS limit_value,
  'Widen the identity column to bigint before inserts fail.' AS remedy
FROM sys.identity_columns c
JOIN sys.tables t ON t.object_id = c.object_id
JOIN sys.schemas s ON s.schema_id = t.schema_id
LEFT JOIN sys.types y ON y.user_type_id = c.system_type_id
WHERE CAST(c.last_value AS float) > 0 AND CAST(c.increment_value AS float) > 0
UNION ALL
SELECT 'sequence', s.name + '.' + q.name, CAST(q.current_value AS float), CAST(q.maximum_value AS float),
  'Raise its MAXVALUE, or replace it with a bigint sequence.'
FROM sys.sequences q JOIN sys.schemas s ON s.schema_id = q.schema_id
WHERE q.is_cycling = 0 AND CAST(q.increment AS float) > 0
