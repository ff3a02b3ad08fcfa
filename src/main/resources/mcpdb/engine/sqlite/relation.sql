-- The catalog has no expression for a generated column, so the table's whole text stands in.
-- A full-text table's inner tables, and one that takes its content from another, show values under other names.
SELECT {mention} AS mention, 'main' AS schema_name, m.name, c.cid AS position, c.name AS column_name,
  CASE WHEN c.hidden > 1 THEN m.sql END AS expression, c.hidden = 1 AS is_unlisted, c.pk > 0 AS is_key,
  CASE WHEN m.type = 'view' AND c.cid = 0 THEN m.sql END AS query,
  c.cid = 0 AND (m.name IN (SELECT name FROM pragma_table_list WHERE type = 'shadow')
    OR m.sql LIKE 'create virtual table%' AND (replace(m.sql, ' ', '') LIKE '%content=%' OR m.sql LIKE '%vocab%' OR m.sql LIKE '%fts4aux%')) AS is_opaque
FROM sqlite_master m CROSS JOIN pragma_table_xinfo(m.name) c
WHERE m.type IN ('table', 'view') AND m.name = {name} COLLATE NOCASE
