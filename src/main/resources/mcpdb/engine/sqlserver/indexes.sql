-- A clustered index is the table itself, so it counts as a constraint and is never called droppable.
-- A columnstore index has no keys. FOR XML joins the included columns, because STRING_AGG needs 2017.
SELECT s.name AS table_schema, o.name AS table_name, i.name, COALESCE(c.name, '*') AS key_name, k.is_descending_key AS is_descending,
  i.is_primary_key AS is_primary, i.is_unique,
  CASE i.type WHEN 3 THEN 'xml' WHEN 4 THEN 'spatial' WHEN 5 THEN 'clustered columnstore' WHEN 6 THEN 'columnstore' WHEN 7 THEN 'hash' END AS method,
  CASE WHEN i.has_filter = 1 THEN COALESCE(i.filter_definition, '(hidden)') END AS predicate,
  CASE WHEN i.type = 1 AND i.is_primary_key = 0 THEN 'clustered'
    WHEN i.type IN (2, 6) THEN 'include (' + REPLACE(REPLACE(REPLACE(STUFF((
      SELECT ', ' + xc.name FROM sys.index_columns x JOIN sys.columns xc ON xc.object_id = x.object_id AND xc.column_id = x.column_id
      WHERE x.object_id = i.object_id AND x.index_id = i.index_id AND x.is_included_column = 1
      ORDER BY x.index_column_id FOR XML PATH('')), 1, 2, ''), '&lt;', '<'), '&gt;', '>'), '&amp;', '&') + ')' END AS extra,
  CASE WHEN i.type IN (1, 5) AND i.is_unique = 0 THEN 1 ELSE 0 END AS is_constraint, i.is_disabled AS is_invalid
FROM sys.objects o
JOIN sys.schemas s ON s.schema_id = o.schema_id
JOIN sys.indexes i ON i.object_id = o.object_id AND i.type > 0 AND i.is_hypothetical = 0
LEFT JOIN sys.index_columns k ON k.object_id = i.object_id AND k.index_id = i.index_id AND (k.key_ordinal > 0 OR i.type IN (3, 4))
LEFT JOIN sys.columns c ON c.object_id = k.object_id AND c.column_id = k.column_id
WHERE o.type IN ('U', 'V') AND o.is_ms_shipped = 0 AND {names o.name}
ORDER BY i.object_id, i.index_id, k.key_ordinal
