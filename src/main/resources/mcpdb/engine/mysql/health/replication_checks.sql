/* check acknowledgements */
SELECT 'critical' AS severity, CONCAT('commits hang: ', COUNT(*), ' wait for a semi-synchronous replica, the oldest for ', MAX(time), ' s') AS finding,
  'Bring a replica back, or turn semi-synchronous replication off on this source.' AS next_step
FROM information_schema.processlist WHERE state LIKE 'Waiting for semi-sync ACK%' AND time > 1 HAVING COUNT(*) > 0

/* check group members; if instrumented, !mariadb */
SELECT IF(member_state = 'ONLINE', 'info', 'critical') AS severity, CONCAT('group member ', member_host, ':', member_port, ' is ', member_state) AS finding
FROM performance_schema.replication_group_members WHERE member_host <> ''
