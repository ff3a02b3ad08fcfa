/* check replicas; needs replicas */
-- No column here needs a request to Keeper.
SELECT 'replication_lag' AS kind, concat('this replica of ', table) AS subject, absolute_delay AS value,
  'Look at last_exception in system.replication_queue.' AS remedy
FROM system.replicas WHERE database = currentDatabase() ORDER BY absolute_delay DESC LIMIT 3

/* check replicas; needs replicas */
SELECT if(is_readonly OR is_session_expired, 'critical', 'warning') AS severity,
  concat('this replica of ', table, if(severity = 'critical', ' is read-only, so inserts fail', concat(' has ', toString(queue_size), ' tasks in its queue'))) AS finding,
  if(severity = 'critical', 'Check this server''s link to Keeper, and zookeeper_exception in system.replicas.', 'Look at last_exception in system.replication_queue.') AS next_step
FROM system.replicas WHERE database = currentDatabase() AND (is_readonly OR is_session_expired OR queue_size >= 200) ORDER BY absolute_delay DESC LIMIT 5

/* check distributed inserts; needs distribution_queue */
SELECT 'warning' AS severity,
  concat(toString(sum(data_files)), ' inserts into ', table, ' have not reached their shard',
    multiIf(max(is_blocked), ': sending is stopped', sum(error_count) > 0, concat(', after ', toString(sum(error_count)), ' errors'), '')) AS finding,
  'See system.distribution_queue, and check the shards.' AS next_step
FROM system.distribution_queue WHERE database = currentDatabase() AND data_files + broken_data_files > 0 GROUP BY table
HAVING max(is_blocked) OR sum(error_count) > 0 OR sum(broken_data_files) > 0 OR sum(data_files) >= 1000 LIMIT 5
