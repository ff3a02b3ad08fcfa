/* check statements; if logged; needs query_log */
-- The log is written every few seconds, so a window reaches ten seconds further back.
SELECT toString(normalized_query_hash) AS id, leftUTF8(argMax(query, query_duration_ms), if(${by_id}, 1000000, 8000)) AS statement, count() AS calls, sum(query_duration_ms) AS total_millis,
  sum(read_rows) AS rows_read, dateDiff('second', max(event_time), now()) AS seconds_ago,
  concat('peak ', formatReadableSize(max(memory_usage)), if(countIf(exception_code != 0) > 0, concat(', ', toString(countIf(exception_code != 0)), ' failed'), '')) AS detail
FROM system.query_log
WHERE event_date >= yesterday() AND event_time > now() - if(${seconds} > 0, ${seconds} + 10, 86400) AND type IN ('QueryFinish', 'ExceptionWhileProcessing')
  AND is_initial_query AND has(databases, currentDatabase())
  AND if(${by_id}, toString(normalized_query_hash) IN (${ids}), NOT (http_user_agent LIKE '%mcp-db-server%' AND (has(databases, 'system') OR query LIKE 'EXPLAIN%')))
GROUP BY normalized_query_hash ORDER BY total_millis DESC LIMIT 40

/* check statements; if logged; needs query_log */
SELECT if(${seconds} > 0, ${seconds} + 10, 86400) AS seconds FROM (SELECT count() FROM system.query_log WHERE 0)

/* check small inserts; if logged; needs query_log */
SELECT 'notice' AS severity, concat(toString(count()), ' inserts into ', tables[1], ' in the last 10 min wrote ', toString(round(avg(written_rows))), ' rows each, and each makes a part') AS finding,
  'Insert in larger batches, or with async_insert.' AS next_step
FROM system.query_log
WHERE event_date >= yesterday() AND event_time > now() - 600 AND type = 'QueryFinish' AND query_kind = 'Insert' AND has(databases, currentDatabase()) AND ProfileEvents['AsyncInsertQuery'] = 0
GROUP BY tables[1] HAVING count() >= 300 AND avg(written_rows) < 100 ORDER BY count() DESC LIMIT 2

/* check the query log; if !logged */
SELECT 'unchecked' AS severity, 'statements: system.query_log is off, or hidden from this account' AS finding,
  concat('Turn query_log on in the server''s configuration or, if it is on, run:\nGRANT SELECT ON system.query_log TO ',
    if(match(currentUser(), '^[a-z_][a-z0-9_]*$'), currentUser(), concat('`', replaceAll(currentUser(), '`', '``'), '`')), ';') AS next_step
