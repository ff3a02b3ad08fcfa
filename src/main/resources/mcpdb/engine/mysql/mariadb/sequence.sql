SELECT 'sequence' AS kind, ? AS subject, next_not_cached_value - 1 AS value, maximum_value AS limit_value,
  'Raise its MAXVALUE before inserts fail.' AS remedy
FROM {name} WHERE cycle_option = 0 AND increment >= 0
