-- Each row is a gauge, and a finding too if the replica is broken. No column here needs a request to Keeper.
SELECT 'replication_lag' AS kind, concat('this replica of ', table) AS subject, absolute_delay AS value,
  'Look at last_exception in system.replication_queue.' AS remedy, 'critical' AS severity,
  if(is_readonly OR is_session_expired, concat(subject, ' is read-only, so inserts fail'), '') AS finding,
  'Check this server''s link to Keeper, and zookeeper_exception in system.replicas.' AS next_step
FROM system.replicas WHERE database = currentDatabase() ORDER BY absolute_delay DESC
