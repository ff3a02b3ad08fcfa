-- Every transaction that has not written has the id 0; of those, only one that holds locks can block.
SELECT r.trx_mysql_thread_id AS id, b.trx_mysql_thread_id AS blocker,
  CONCAT(IF(l.lock_type = 'TABLE', 'a table lock on ', 'a row lock on '), REPLACE(l.lock_table, '`', '')) AS waits_for
FROM information_schema.innodb_lock_waits w
JOIN information_schema.innodb_locks l ON l.lock_id = w.requested_lock_id
JOIN information_schema.innodb_trx r ON r.trx_id = w.requesting_trx_id AND r.trx_requested_lock_id = w.requested_lock_id
JOIN information_schema.innodb_trx b ON b.trx_id = w.blocking_trx_id AND b.trx_lock_structs > 0
  AND b.trx_mysql_thread_id <> r.trx_mysql_thread_id
