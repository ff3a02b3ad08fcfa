SELECT 'warning' AS severity, CONCAT('the old row versions of ', `count`, ' transactions are not purged yet, which slows reads') AS finding,
  'Look for an old open transaction in the activity topic.' AS next_step
FROM information_schema.innodb_metrics WHERE name = 'trx_rseg_history_len' AND `count` > 1000000
