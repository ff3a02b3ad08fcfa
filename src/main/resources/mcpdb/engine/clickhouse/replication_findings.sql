-- No column here needs a request to Keeper.
SELECT 'critical' AS severity, concat('this replica of ', table, ' is read-only, so inserts fail') AS finding,
  'Check this server''s link to Keeper, and zookeeper_exception in system.replicas.' AS next_step
FROM system.replicas WHERE database = currentDatabase() AND (is_readonly OR is_session_expired) ORDER BY absolute_delay DESC
