SELECT t.processlist_id AS id, l.object_type, CONCAT_WS('.', l.object_schema, l.object_name) AS name, l.lock_type,
  l.lock_status = 'GRANTED' AS is_granted
FROM performance_schema.metadata_locks l
JOIN performance_schema.threads t ON t.thread_id = l.owner_thread_id
WHERE t.processlist_id <> CONNECTION_ID() AND l.lock_status IN ('GRANTED', 'PENDING')
