SELECT name, CASE WHEN name IN ('master', 'tempdb', 'model', 'msdb') THEN 1 ELSE 0 END AS is_system,
  CASE WHEN state <> 0 THEN LOWER(state_desc) WHEN HAS_DBACCESS(name) = 0 THEN 'no access' WHEN is_read_only = 1 THEN 'read-only' END AS detail
FROM sys.databases ORDER BY name
