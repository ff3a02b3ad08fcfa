/* check statements (cancelled and failed ones are not counted); if loaded, created */
SELECT queryid AS id, CASE WHEN ${seconds} = 0 THEN min(query) END AS statement, sum(calls) AS calls, sum(${total}) AS total_millis,
  sum(rows) AS rows_returned, sum(shared_blks_hit + shared_blks_read) AS pages_read,
  pg_size_pretty(nullif(sum(temp_blks_written), 0) * current_setting('block_size')::int) || ' spilled to disk' AS detail
FROM ${statements}
WHERE dbid = (SELECT oid FROM pg_database WHERE datname = current_database()) AND queryid IS NOT NULL
  AND CASE WHEN ${by_id} = 1 THEN queryid::text IN (${ids}) ELSE query !~* ${own} END
GROUP BY queryid ORDER BY total_millis DESC LIMIT ${most}

/* check statements (cancelled and failed ones are not counted); if loaded, created */
SELECT 'statistics were reset' AS since, extract(epoch FROM clock_timestamp() - ${reset}) AS seconds FROM pg_is_in_recovery()

/* check statements (cancelled and failed ones are not counted); if loaded, created, !sees_all */
SELECT 'unchecked' AS severity, 'other accounts'' statements: they are hidden from this account' AS finding,
  'GRANT pg_read_all_stats TO <this account>;' AS next_step

/* check sequential scans; if loaded, !created */
SELECT 'unchecked' AS severity, 'statements: the extension pg_stat_statements is loaded, but not created in this database' AS finding,
  'CREATE EXTENSION pg_stat_statements;' AS next_step

/* check sequential scans; if !loaded */
SELECT 'unchecked' AS severity, 'statements: the extension pg_stat_statements is not loaded' AS finding,
  E'Add pg_stat_statements to shared_preload_libraries, restart, and run:\nCREATE EXTENSION IF NOT EXISTS pg_stat_statements;' AS next_step

/* check sequential scans */
SELECT 'notice' AS severity,
  relid::regclass || ' was read whole ' || seq_scan || ' times since statistics were reset, ' || seq_tup_read / seq_scan || ' rows each time, and through an index '
    || coalesce(idx_scan, 0) || ' times' AS finding
FROM pg_stat_user_tables WHERE seq_scan >= 10 AND seq_tup_read / nullif(seq_scan, 0) >= 20000 AND seq_scan > coalesce(idx_scan, 0) / 10
ORDER BY seq_tup_read DESC LIMIT 2
