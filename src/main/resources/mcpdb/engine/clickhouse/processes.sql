SELECT query_id AS id, user AS user_name, 'running' AS state, elapsed AS seconds, leftUTF8(query, 1000) AS statement,
  concat('KILL QUERY WHERE query_id = ', substring(toString([query_id]), 2, -1), ';') AS stop_command
FROM system.processes WHERE query_id != queryID() ORDER BY elapsed DESC LIMIT 200
