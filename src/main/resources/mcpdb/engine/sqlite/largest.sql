SELECT m.tbl_name AS name, sum(s.pgsize) AS bytes
FROM dbstat('main', 1) s JOIN sqlite_master m ON m.name = s.name
GROUP BY 1 ORDER BY 2 DESC LIMIT 20
