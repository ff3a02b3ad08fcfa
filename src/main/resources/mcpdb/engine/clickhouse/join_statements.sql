SELECT leftUTF8(any(query), 4000) AS body, count() AS calls
FROM system.query_log
WHERE event_date >= yesterday() AND type = 'QueryFinish' AND is_initial_query AND length(tables) > 1 AND has(databases, currentDatabase())
GROUP BY normalized_query_hash ORDER BY calls DESC LIMIT 500
