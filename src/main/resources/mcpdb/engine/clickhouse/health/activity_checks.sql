/* check running queries; needs processes */
-- Interface 6 is the process itself, when ClickHouse is embedded.
SELECT query_id AS id, user AS user_name, if(client_name != '', client_name, splitByChar(' ', http_user_agent)[1]) AS application, replaceOne(toString(address), '::ffff:', '') AS host,
  'running' AS state, elapsed AS seconds, leftUTF8(query, 8000) AS statement,
  concat('KILL QUERY WHERE query_id = ', substring(toString([query_id]), 2, -1), ';') AS stop_command
FROM system.processes WHERE query_id != queryID() AND is_initial_query AND interface != 6 AND NOT (http_user_agent LIKE '%mcp-db-server%' AND query LIKE '%system.%' AND elapsed < 5) ORDER BY elapsed DESC LIMIT 1000

/* check recent errors; needs errors */
-- Their messages can hold values, so only the names are shown.
SELECT if(name IN ('TIMEOUT_EXCEEDED', 'AUTHENTICATION_FAILED') AND value < 10 OR name = 'ACCESS_DENIED', 'notice', 'warning') AS severity,
  concat(name, ' was last raised ', toString(dateDiff('second', last_error_time, now())), ' s ago, and ', toString(value), ' times since the start') AS finding,
  'system.errors has the message, and system.query_log the queries.' AS next_step
FROM system.errors
WHERE last_error_time > now() - INTERVAL 10 MINUTE AND name IN ('MEMORY_LIMIT_EXCEEDED', 'TOO_MANY_PARTS', 'TOO_MANY_SIMULTANEOUS_QUERIES', 'NOT_ENOUGH_SPACE', 'TABLE_IS_READ_ONLY',
  'KEEPER_EXCEPTION', 'NO_ZOOKEEPER', 'CHECKSUM_DOESNT_MATCH', 'CORRUPTED_DATA', 'ALL_CONNECTION_TRIES_FAILED', 'CANNOT_SCHEDULE_TASK', 'QUOTA_EXCEEDED', 'TOO_MANY_MUTATIONS',
  'DEADLOCK_AVOIDED', 'TOO_FEW_LIVE_REPLICAS', 'CANNOT_ALLOCATE_MEMORY', 'TIMEOUT_EXCEEDED', 'AUTHENTICATION_FAILED', 'ACCESS_DENIED')
  -- Listing system.functions, as this program does, counts a denial for each function that the account may not call.
  AND NOT (name = 'ACCESS_DENIED' AND last_error_message LIKE '%grant demangle ON%')
ORDER BY last_error_time DESC LIMIT 5
