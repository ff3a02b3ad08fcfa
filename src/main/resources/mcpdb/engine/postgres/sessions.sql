-- pg_locks is open to every account, so the chain shows even where the statements do not.
WITH waits AS MATERIALIZED (SELECT pid, locktype, mode, database, relation FROM pg_locks WHERE NOT granted)
SELECT a.pid AS id, a.usename AS user_name,
  CASE WHEN a.state LIKE 'idle in%' THEN 'idle_in_transaction' WHEN a.state = 'active' OR w.pid IS NOT NULL THEN 'running' ELSE 'idle' END AS state,
  extract(epoch FROM clock_timestamp() - a.state_change) AS seconds,
  extract(epoch FROM clock_timestamp() - a.xact_start) AS transaction_seconds,
  a.query AS statement,
  CASE WHEN w.pid IS NOT NULL THEN to_json(pg_blocking_pids(a.pid)) END AS blocked_by,
  CASE WHEN w.locktype IN ('transactionid', 'tuple') THEN 'a row lock'
    WHEN w.locktype = 'relation' THEN 'a table lock (' || w.mode || ') on '
      -- An OID names a table only inside its own database. Shared catalogs have no database.
      || CASE WHEN d.datname <> current_database() THEN 'a table of the database ' || quote_ident(d.datname) || ' (OID ' || w.relation || ')'
        ELSE w.relation::regclass::text END
    ELSE 'a lock (' || w.locktype || ')' END AS waits_for,
  'SELECT pg_terminate_backend(' || a.pid || ');' AS stop_command
FROM pg_stat_activity a
LEFT JOIN waits w ON w.pid = a.pid
LEFT JOIN pg_database d ON d.oid = w.database
WHERE a.pid <> pg_backend_pid() AND a.datname IS NOT NULL
  AND coalesce(a.backend_type, '') NOT IN ('parallel worker', 'walsender')
