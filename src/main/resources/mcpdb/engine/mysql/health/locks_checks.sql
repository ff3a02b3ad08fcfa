/* check sessions; also activity */
-- The server's own threads, and those that feed replicas, run for ever by design. This program's other checks are left out.
SELECT id AS id, user AS user_name, SUBSTRING_INDEX(host, ':', 1) AS host, command <> 'Sleep' AS is_running, time AS seconds, state AS state, LEFT(info, 8000) AS statement
FROM information_schema.processlist
WHERE id <> CONNECTION_ID() AND command NOT IN ('Daemon', 'Binlog Dump', 'Binlog Dump GTID')
  AND (user <> 'system user' OR info IS NOT NULL OR state LIKE 'Waiting for % lock')
  AND NOT (user = SUBSTRING_INDEX(USER(), '@', 1) AND time <= 1 AND COALESCE(info, '') REGEXP '(information|performance)_schema|innodb_index_stats|^(SHOW|SET|SELECT @@)')

/* check transactions; also activity; needs process */
-- InnoDB gives its times in the system's zone, whatever the session's is.
SELECT trx_mysql_thread_id AS id, trx_state = 'LOCK WAIT' AS waits, trx_lock_structs > 0 AS holds, trx_state = 'ROLLING BACK' AS rolls_back, trx_rows_modified AS changed,
  GREATEST(0, TIMESTAMPDIFF(SECOND, trx_started, CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', 'SYSTEM'))) AS seconds
FROM information_schema.innodb_trx WHERE trx_autocommit_non_locking = 0
