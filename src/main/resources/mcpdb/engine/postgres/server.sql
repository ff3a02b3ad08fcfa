-- The session's own value is the driver's, and postgresql.conf is hidden from most accounts.
-- initdb sets log_timezone to the same zone as timezone.
SELECT coalesce(
  (SELECT substr(setting, 10)
   FROM pg_db_role_setting s, unnest(s.setconfig) setting
   WHERE lower(setting) LIKE 'timezone=%'
     AND s.setdatabase IN (0, (SELECT oid FROM pg_database WHERE datname = current_database()))
     AND s.setrole IN (0, (SELECT oid FROM pg_roles WHERE rolname = session_user))
   ORDER BY s.setrole DESC, s.setdatabase DESC LIMIT 1),
  current_setting('log_timezone')) AS zone, pg_backend_pid() AS pid
