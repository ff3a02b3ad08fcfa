/* check connections */
SELECT 'connections' AS kind, 'connections' AS subject, sum(numbackends) AS value,
  current_setting('max_connections')::int - current_setting('superuser_reserved_connections')::int AS limit_value,
  'Shrink the applications'' pools, or put PgBouncer in front.' AS remedy
FROM pg_stat_database
UNION ALL
SELECT 'quota', 'connections of the role ' || quote_ident(r.rolname), count(*), r.rolconnlimit, 'Shrink its pools, or raise its CONNECTION LIMIT.'
FROM pg_roles r JOIN pg_stat_activity a ON a.usesysid = r.oid WHERE r.rolconnlimit > 0 AND r.rolname <> current_user GROUP BY r.rolname, r.rolconnlimit
UNION ALL
SELECT 'quota', 'connections to the database ' || quote_ident(d.datname), s.numbackends, d.datconnlimit, 'Shrink the pools, or raise its CONNECTION LIMIT.'
FROM pg_database d JOIN pg_stat_database s ON s.datid = d.oid WHERE d.datconnlimit > 0

/* check expired passwords */
SELECT CASE WHEN rolvaliduntil < now() THEN 'warning' ELSE 'notice' END AS severity,
  'the password of ' || quote_ident(rolname) || CASE WHEN rolvaliduntil < now() THEN ' expired at ' ELSE ' expires at ' END || date_trunc('second', rolvaliduntil) AS finding,
  'If it is still in use, renew it with ALTER ROLE … VALID UNTIL.' AS next_step
FROM pg_roles WHERE rolcanlogin AND rolvaliduntil BETWEEN now() - interval '2 days' AND now() + interval '2 days' ORDER BY rolvaliduntil LIMIT 3
