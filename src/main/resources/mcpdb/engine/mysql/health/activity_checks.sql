/* check applications; if instrumented */
SELECT processlist_id AS id, attr_value AS application FROM performance_schema.session_connect_attrs WHERE attr_name = 'program_name'

/* check recent errors; if instrumented, mysql8 */
SELECT IF(sum_error_raised >= e.many, 'warning', 'notice') AS severity,
  CONCAT(e.what, ': ', error_name, ' was last raised ', TIMESTAMPDIFF(SECOND, last_seen, NOW()), ' s ago, and ', sum_error_raised, ' times since the start') AS finding, e.next_step AS next_step
FROM performance_schema.events_errors_summary_global_by_error
JOIN (SELECT 1114 AS number, 1 AS many, 'a table or its disk is full' AS what, 'Free disk space, or raise the limit of that table or of temporary tables.' AS next_step
  UNION ALL SELECT 1021, 1, 'the disk is full', 'Free disk space.'
  UNION ALL SELECT 1203, 1, 'an account has too many connections', 'Shrink its pools, or raise max_user_connections.'
  UNION ALL SELECT 1226, 1, 'an account has reached a limit of its own', 'Shrink its pools, or raise the limit with ALTER USER.'
  UNION ALL SELECT 1862, 1, 'logins fail because a password has expired', 'As an administrator, find the account by password_expired and password_last_changed in mysql.user, and renew it with ALTER USER.'
  UNION ALL SELECT 1820, 1, 'statements fail because a password has expired', 'As an administrator, find the account by password_expired and password_last_changed in mysql.user, and renew it with ALTER USER.'
  UNION ALL SELECT 3118, 1, 'logins fail because an account is locked', 'Unless that is meant, run ALTER USER with ACCOUNT UNLOCK.'
  UNION ALL SELECT 3955, 1, 'an account is blocked after failed logins', 'Mend the client''s password, then run ALTER USER with ACCOUNT UNLOCK.'
  UNION ALL SELECT 3159, 1, 'logins without TLS are refused (require_secure_transport)', 'Have the client use TLS.'
  UNION ALL SELECT 1045, 10, 'logins fail for a wrong user or password', 'Look for a client that still has an old password.'
  UNION ALL SELECT 1205, 3, 'statements give up waiting for locks', 'Shorten the transactions that hold them.'
  UNION ALL SELECT 1153, 1, 'a statement is larger than max_allowed_packet', 'Send less at once, or raise max_allowed_packet.'
  UNION ALL SELECT 1197, 1, 'a transaction is larger than max_binlog_cache_size', 'Commit in smaller batches.'
  UNION ALL SELECT 1206, 1, 'locks do not fit into the buffer pool', 'Change fewer rows at once, or raise innodb_buffer_pool_size.'
  UNION ALL SELECT 1038, 1, 'a sort does not fit into sort_buffer_size', 'Sort narrower rows, or raise sort_buffer_size.'
  UNION ALL SELECT 3024, 10, 'statements run into max_execution_time', 'See slow_queries.') e ON e.number = error_number
WHERE last_seen > NOW() - INTERVAL 10 MINUTE AND sum_error_raised > 0

/* check blocked hosts; if instrumented */
SELECT 'critical' AS severity, CONCAT('the host ', ip, ' is blocked after ', sum_connect_errors, ' failed connections (max_connect_errors)') AS finding,
  'Mend what breaks its connections, then run:\nTRUNCATE performance_schema.host_cache;' AS next_step
FROM performance_schema.host_cache WHERE sum_connect_errors >= @@max_connect_errors
