-- The server's own threads, and those that feed replicas, run for ever by design.
SELECT id, user AS user_name, command <> 'Sleep' AS is_running, time AS seconds, state, LEFT(info, 2000) AS statement
FROM information_schema.processlist
WHERE id <> CONNECTION_ID() AND command NOT IN ('Daemon', 'Binlog Dump', 'Binlog Dump GTID')
  AND (user <> 'system user' OR info IS NOT NULL OR state LIKE 'Waiting for % lock')
