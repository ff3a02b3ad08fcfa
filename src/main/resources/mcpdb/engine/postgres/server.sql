-- The driver's DateStyle=ISO at login keeps the server's date order, but hides a style set for the role or database.
-- PostgreSQL applies only the most specific of those, over the server's.
SELECT concat_ws(';',
  (SELECT substr(setting, 11)
   FROM pg_catalog.pg_db_role_setting s, unnest(s.setconfig) setting
   WHERE setting ILIKE 'DateStyle=%'
     AND s.setdatabase IN (0, (SELECT oid FROM pg_catalog.pg_database WHERE datname = current_database()))
     AND s.setrole IN (0, (SELECT oid FROM pg_catalog.pg_roles WHERE rolname = session_user))
   ORDER BY s.setrole DESC, s.setdatabase DESC LIMIT 1),
  (SELECT reset_val FROM pg_catalog.pg_settings WHERE name = 'DateStyle')) AS date_styles, pg_backend_pid() AS pid
