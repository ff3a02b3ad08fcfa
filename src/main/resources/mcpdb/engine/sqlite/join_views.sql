SELECT name, substr(sql, 1, 20000) AS body FROM sqlite_master WHERE type = 'view' LIMIT 500
