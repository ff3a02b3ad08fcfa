SELECT 'connections' AS kind, 'connections' AS subject, sum(numbackends) AS value,
  current_setting('max_connections') AS limit_value,
  'Shrink the applications'' pools, or put PgBouncer in front.' AS remedy
FROM pg_stat_database
