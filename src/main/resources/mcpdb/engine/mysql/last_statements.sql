SELECT t.processlist_id AS id, s.sql_text AS statement
FROM performance_schema.events_statements_current s
JOIN performance_schema.threads t ON t.thread_id = s.thread_id
WHERE t.processlist_id <> CONNECTION_ID() AND s.sql_text IS NOT NULL
