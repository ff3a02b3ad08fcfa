SELECT leftUTF8(any(query), 1000) AS statement, count() AS calls, sum(query_duration_ms) AS total_millis,
  concat(toString(sum(read_rows)), ' rows read, peak ', formatReadableSize(max(memory_usage)),
    if(countIf(exception_code != 0) > 0, concat(', ', toString(countIf(exception_code != 0)), ' failed'), '')) AS detail
FROM system.query_log
WHERE event_date >= yesterday() AND event_time > now() - INTERVAL 1 DAY AND type IN ('QueryFinish', 'ExceptionWhileProcessing')
  AND is_initial_query AND has(databases, currentDatabase())
GROUP BY normalized_query_hash ORDER BY total_millis DESC LIMIT 20
