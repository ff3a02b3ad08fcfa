SELECT query AS statement, calls, {total} AS total_millis, rows || ' rows' AS detail
FROM {view}
WHERE dbid = (SELECT oid FROM pg_database WHERE datname = current_database()) AND queryid IS NOT NULL
ORDER BY {total} DESC LIMIT 20
