-- No column here needs a request to Keeper.
SELECT 'replication_lag' AS kind, concat('this replica of ', table) AS subject, absolute_delay AS value,
  'Look at last_exception in system.replication_queue.' AS remedy
FROM system.replicas WHERE database = currentDatabase() ORDER BY absolute_delay DESC LIMIT 3
