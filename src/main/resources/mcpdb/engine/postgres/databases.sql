SELECT datname AS name,
  datistemplate OR datname IN ('rdsadmin', 'cloudsqladmin', 'azure_maintenance', 'azure_sys') AS is_system,
  shobj_description(oid, 'pg_database') AS detail
FROM pg_database WHERE datallowconn ORDER BY 1
