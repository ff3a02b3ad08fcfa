SELECT attrelid::regclass AS name, attname AS total
FROM pg_attribute
WHERE attname IN ('total_exec_time', 'total_time')
  AND attrelid = (SELECT to_regclass(extnamespace::regnamespace || '.pg_stat_statements') FROM pg_extension WHERE extname = 'pg_stat_statements')
