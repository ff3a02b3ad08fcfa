-- A temporal table and its history share their rows. A synonym has no columns, and may stand for anything.
SELECT {mention} AS mention, SCHEMA_NAME(o.schema_id) AS schema_name, o.name, c.column_id AS position, c.name AS column_name,
  (SELECT k.definition FROM sys.computed_columns k WHERE k.object_id = c.object_id AND k.column_id = c.column_id) AS expression,
  c.is_hidden AS is_unlisted, c.is_identity | c.is_rowguidcol AS is_key, SCHEMA_NAME(o.schema_id) AS scope,
  CASE WHEN o.type = 'V' AND o.is_ms_shipped = 0 AND c.column_id = 1 THEN OBJECT_DEFINITION(o.object_id) END AS query,
  (SELECT TOP (1) N'["' + STRING_ESCAPE(SCHEMA_NAME(t.schema_id), 'json') + N'","' + STRING_ESCAPE(t.name, 'json') + N'"]'
    FROM sys.tables t WHERE t.history_table_id = o.object_id) AS relatives,
  CASE WHEN o.type = 'SN' THEN 1 ELSE 0 END AS is_opaque
FROM sys.all_objects o LEFT JOIN sys.all_columns c ON c.object_id = o.object_id
WHERE {database} IN (N'', DB_NAME()) AND o.type IN ('U', 'V', 'S', 'SN') AND o.object_id = COALESCE(
  OBJECT_ID(QUOTENAME(COALESCE(NULLIF({schema}, N''), NULLIF({scope}, N''))) + N'.' + QUOTENAME({name})),
  CASE WHEN {schema} = N'' THEN OBJECT_ID(QUOTENAME({name})) END)
