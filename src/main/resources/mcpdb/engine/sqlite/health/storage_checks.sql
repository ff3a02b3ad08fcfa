/* check sizes; if sizeable */
SELECT m.tbl_name AS name, sum(s.pgsize) AS bytes
FROM dbstat('main', 1) s JOIN sqlite_master m ON m.name = s.name
GROUP BY 1 ORDER BY 2 DESC LIMIT 20

/* check corruption; if small */
SELECT 'critical' AS severity, 'the file is corrupt: ' || substr(replace(quick_check, char(10), ' '), 1, 200) AS finding,
  'Restore a backup, or copy the file and run .recover in the sqlite3 shell.' AS next_step
FROM pragma_quick_check WHERE quick_check <> 'ok' LIMIT 1

/* check foreign keys; if small */
SELECT 'warning' AS severity, count(*) || ' rows of ' || "table" || ' break their foreign key to ' || parent AS finding,
  'Mend them, and have each connection that writes run PRAGMA foreign_keys = ON.' AS next_step
FROM pragma_foreign_key_check GROUP BY "table", parent ORDER BY count(*) DESC LIMIT 3

/* check statistics; if sizeable, analysed */
-- The cells of a table's leaves are its rows.
SELECT 'warning' AS severity, 'the statistics of ' || tbl || ' are stale: the planner knows of ' || known || ' rows, and it has ' || stored AS finding,
  'ANALYZE "' || replace(tbl, '"', '""') || '";' AS next_step
FROM (SELECT tbl, max(CAST(stat AS integer)) AS known, (SELECT sum(ncell) FROM dbstat WHERE name = tbl AND pagetype = 'leaf') AS stored FROM sqlite_stat1 GROUP BY tbl)
WHERE stored >= 10000 AND stored > 10 * known ORDER BY stored DESC LIMIT 5

/* check sequences; if sequences */
SELECT 'sequence' AS kind, name AS subject, seq AS value, 9223372036854775807 AS limit_value, 'Inserts fail at the end. Renumber the rows.' AS remedy FROM sqlite_sequence
