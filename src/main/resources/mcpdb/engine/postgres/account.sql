SELECT r.rolname AS user_name, r.rolsuper AS is_superuser,
  (SELECT version FROM pg_stat_ssl WHERE pid = pg_backend_pid()) AS encryption,
  to_json(array_remove(ARRAY[
    (SELECT 'write to ' || count(*) || ' tables' FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
     WHERE c.relkind IN ('r', 'p') AND n.nspname !~ '^(pg_|information_schema$)'
       AND (has_table_privilege(c.oid, 'DELETE,TRUNCATE') OR has_any_column_privilege(c.oid, 'INSERT,UPDATE')) HAVING count(*) > 0),
    (SELECT 'create tables in ' || string_agg(nspname, ', ') FROM pg_namespace
     WHERE nspname !~ '^(pg_|information_schema$)' AND has_schema_privilege(oid, 'CREATE')),
    CASE WHEN has_database_privilege(current_database(), 'CREATE') THEN 'create schemas' END,
    CASE WHEN r.rolcreatedb THEN 'create databases' END,
    CASE WHEN r.rolcreaterole THEN 'create roles' END,
    CASE WHEN r.rolreplication THEN 'manage replication' END,
    (SELECT 'act as ' || string_agg(rolname, ', ') FROM pg_roles
     WHERE NOT r.rolsuper AND pg_has_role(oid, 'MEMBER') AND (rolsuper OR rolname IN ('pg_write_server_files', 'pg_read_server_files',
       'pg_execute_server_program', 'pg_signal_backend', 'rds_superuser', 'cloudsqlsuperuser', 'neon_superuser')))
  ], NULL)) AS excess,
  to_json(ARRAY(
    SELECT store FROM (VALUES ('pg_authid', 'rolpassword'), ('pg_shadow', 'passwd'), ('pg_user_mapping', 'umoptions'),
      ('pg_subscription', 'subconninfo')) s (store, secret)
    WHERE EXISTS (SELECT FROM pg_roles m WHERE pg_has_role(m.oid, 'MEMBER') AND has_column_privilege(m.oid, 'pg_catalog.' || store, secret, 'SELECT'))
    UNION ALL SELECT 'pg_user_mappings' WHERE EXISTS (SELECT FROM pg_user_mappings WHERE umoptions::text ~ 'password=')
    UNION ALL SELECT name FROM pg_settings WHERE name = 'primary_conninfo' AND setting ~ 'password *=|://[^/@]*:[^/@]*@')) AS credential_stores,
  to_json(ARRAY(SELECT nspname FROM pg_namespace WHERE nspname !~ '^(pg_|information_schema$)' ORDER BY 1)) AS schemas,
  to_json(ARRAY(SELECT nspname FROM pg_namespace
    WHERE nspname !~ '^(pg_|information_schema$)' AND has_schema_privilege('public', oid, 'CREATE') ORDER BY 1)) AS open_schemas,
  -- Default privileges go by the role that creates a table. An extension's tables belong to whoever installed it.
  to_json(ARRAY(SELECT rolname FROM pg_roles WHERE rolname !~ '^pg_' AND oid IN (
    SELECT datdba FROM pg_database WHERE datname = current_database()
    UNION SELECT nspowner FROM pg_namespace WHERE nspname !~ '^(pg_|information_schema$)'
    UNION SELECT c.relowner FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
    WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND n.nspname !~ '^(pg_|information_schema$)'
      AND NOT EXISTS (SELECT FROM pg_depend d WHERE d.classid = 1259 AND d.objid = c.oid AND d.deptype = 'e')) ORDER BY 1)) AS owners
FROM pg_roles r WHERE r.rolname = current_user
