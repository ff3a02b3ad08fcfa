-- A reference may spell its table in another letter case, and may leave out the columns of a primary key.
WITH tables AS MATERIALIZED (SELECT name, lower(name) AS folded FROM sqlite_master WHERE type = 'table' AND rootpage > 0)
SELECT 'main' AS table_schema, m.name AS table_name, printf('%04d', 9999 - f.id) AS name, f.seq AS position, f."from" AS column_name, 'main' AS to_schema, t.name AS to_table,
  coalesce(f."to", (SELECT name FROM pragma_table_info(t.name) WHERE pk = f.seq + 1)) AS to_column, f.on_delete, f.on_update
FROM tables m CROSS JOIN pragma_foreign_key_list(m.name) f CROSS JOIN tables t ON t.folded = lower(f."table")
WHERE {names m.name} OR {names t.name}

