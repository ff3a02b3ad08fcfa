-- InnoDB gives its times in the system's zone, whatever the session's is.
SELECT trx_mysql_thread_id AS id, trx_state = 'LOCK WAIT' AS waits, trx_lock_structs > 0 AS holds,
  GREATEST(0, TIMESTAMPDIFF(SECOND, trx_started, CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', 'SYSTEM'))) AS seconds
FROM information_schema.innodb_trx
