SELECT r.trx_mysql_thread_id AS id, b.trx_mysql_thread_id AS blocker,
  CONCAT(IF(l.lock_type = 'TABLE', 'a table lock on ', 'a row lock on '), l.object_schema, '.', l.object_name) AS waits_for
FROM performance_schema.data_lock_waits w
JOIN performance_schema.data_locks l ON l.engine_lock_id = w.requesting_engine_lock_id AND l.engine = w.engine
JOIN information_schema.innodb_trx r ON r.trx_id = w.requesting_engine_transaction_id
JOIN information_schema.innodb_trx b ON b.trx_id = w.blocking_engine_transaction_id
