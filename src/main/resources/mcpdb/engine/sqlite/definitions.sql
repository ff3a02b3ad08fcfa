-- The values are a JSON array of table names, which is empty for all tables, and whether details are wanted.
-- Without details, only the statements that hold a comment, a collation or an index matter.
WITH wanted AS (SELECT value FROM json_each(?)), asked AS (SELECT ? = 'true' AS details)
SELECT type, name, tbl_name, sql FROM sqlite_master, asked
WHERE sql IS NOT NULL AND (tbl_name COLLATE NOCASE IN wanted OR NOT EXISTS (SELECT 1 FROM wanted) OR details AND type = 'view')
  AND (details OR type = 'index' OR type <> 'trigger' AND (instr(sql, '--') OR instr(sql, '/*') OR sql LIKE '%collate%' OR sql LIKE '%without%'))
