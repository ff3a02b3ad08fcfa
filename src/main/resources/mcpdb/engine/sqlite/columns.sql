-- Asking for the columns of a broken view, or of a virtual table whose module is missing, would fail
-- the whole statement. table_list gives those none.
WITH readable AS MATERIALIZED (SELECT name FROM pragma_table_list WHERE ncol > 0 AND schema = 'main'),
wanted AS MATERIALIZED (
  SELECT name FROM sqlite_master
  WHERE type IN ('table', 'view') AND {names name} AND (type = 'view' OR {fragments lower(sql)})
    AND (rootpage > 0 OR name IN readable))
SELECT 'main' AS table_schema, m.name AS table_name, c.name, coalesce(nullif(c.type, ''), 'any') AS type,
  NOT (c."notnull" OR c.pk > 0 AND upper(c.type) = 'INTEGER') AS is_nullable, c.dflt_value AS default_value,
  CASE WHEN c.hidden > 1 THEN 'generated' END AS extra
FROM wanted m CROSS JOIN pragma_table_xinfo(m.name) c
WHERE c.hidden <> 1
