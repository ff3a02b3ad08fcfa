-- The value is a JSON array of table names, which is empty for all tables.
WITH wanted AS (SELECT value FROM json_each(?))
SELECT name, sql FROM sqlite_master
WHERE type <> 'trigger' AND (tbl_name IN wanted OR NOT EXISTS (SELECT 1 FROM wanted))
