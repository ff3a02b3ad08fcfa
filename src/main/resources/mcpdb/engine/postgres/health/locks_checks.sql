/* check sessions; also activity */
-- pg_locks is open to every account, so the chain shows even where the statements do not.
WITH locks AS MATERIALIZED (SELECT * FROM pg_locks),
-- A prepared transaction's locks have no process. They share a virtual id with the lock on its own id.
prepared AS MATERIALIZED (
  SELECT quote_literal(p.gid) AS id, l.*
  FROM pg_prepared_xacts p JOIN locks own ON own.transactionid = p.transaction AND own.pid IS NULL
  JOIN locks l ON l.virtualtransaction = own.virtualtransaction AND l.pid IS NULL)
SELECT a.pid::text AS id, a.usename AS user_name, a.application_name AS application, host(a.client_addr) AS host,
  CASE WHEN a.state LIKE 'idle in%' THEN 'idle_in_transaction' WHEN a.state = 'active' OR w.pid IS NOT NULL THEN 'running' ELSE 'idle' END AS state,
  extract(epoch FROM clock_timestamp() - a.state_change) AS seconds,
  extract(epoch FROM clock_timestamp() - a.xact_start) AS transaction_seconds,
  a.query AS statement,
  CASE WHEN w.pid IS NOT NULL THEN to_json(ARRAY(
    SELECT b::text FROM unnest(pg_blocking_pids(a.pid)) b WHERE b <> 0
    UNION SELECT p.id FROM prepared p WHERE 0 = ANY (pg_blocking_pids(a.pid))
      AND (p.locktype, p.database, p.relation, p.transactionid, p.classid, p.objid) IS NOT DISTINCT FROM (w.locktype, w.database, w.relation, w.transactionid, w.classid, w.objid))) END AS blocked_by,
  CASE WHEN w.pid IS NULL THEN CASE WHEN a.state = 'active' THEN a.wait_event_type || ':' || a.wait_event END
    WHEN w.locktype IN ('transactionid', 'tuple') THEN 'a row lock'
    WHEN w.locktype = 'relation' THEN 'a table lock (' || w.mode || ') on '
      -- An OID names a table only inside its own database. Shared catalogs have no database.
      || CASE WHEN d.datname <> current_database() THEN 'a table of the database ' || quote_ident(d.datname) || ' (OID ' || w.relation || ')'
        ELSE w.relation::regclass::text END
    ELSE 'a lock (' || w.locktype || ')' END AS waits_for,
  'SELECT pg_terminate_backend(' || a.pid || ');' AS stop_command
FROM pg_stat_activity a
LEFT JOIN locks w ON w.pid = a.pid AND NOT w.granted
LEFT JOIN pg_database d ON d.oid = w.database
WHERE a.pid <> pg_backend_pid() AND a.datname IS NOT NULL
  AND coalesce(a.backend_type, '') NOT IN ('parallel worker', 'walsender')
  -- Background workers run for long by design, and matter only when they may be in someone's way.
  AND (coalesce(a.backend_type, 'client backend') = 'client backend' OR EXISTS (SELECT FROM locks WHERE NOT granted))
  AND NOT (a.application_name = 'mcp-db-server' AND a.state <> 'idle' AND a.query ~* ${own} AND a.query !~* '^\s*explain' AND a.xact_start > now() - interval '1 s' AND w.pid IS NULL)

/* check prepared transactions */
SELECT quote_literal(gid) AS id, owner AS user_name, 'prepared' AS state, extract(epoch FROM clock_timestamp() - prepared) AS seconds,
  CASE WHEN database <> current_database() THEN '-- in the database ' || quote_ident(database) || E'\n' ELSE '' END || 'ROLLBACK PREPARED ' || quote_literal(gid) || ';' AS stop_command
FROM pg_prepared_xacts

/* check sessions; also activity; if !sees_all */
SELECT 'unchecked' AS severity, 'other accounts'' sessions: their statements and ages are hidden from this account' AS finding,
  'GRANT pg_read_all_stats TO <this account>;' AS next_step

/* check the lock table */
SELECT 'quota' AS kind, 'entries in the lock table' AS subject, count(*) AS value,
  current_setting('max_locks_per_transaction')::int * (current_setting('max_connections')::int + current_setting('max_prepared_transactions')::int) AS limit_value,
  'Statements fail with "out of shared memory" when it is full. Touch fewer tables, partitions or advisory locks at once, or raise max_locks_per_transaction.' AS remedy
FROM pg_locks WHERE NOT fastpath AND mode <> 'SIReadLock'
