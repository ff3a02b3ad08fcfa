SELECT 'connections' AS kind, 'connections' AS subject, variable_value AS value, @@max_connections AS limit_value,
  'Shrink the applications'' pools, or raise max_connections.' AS remedy
FROM {status} WHERE variable_name = 'Threads_connected'
