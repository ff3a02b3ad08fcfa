SELECT CASE WHEN CAST(SERVERPROPERTY('EngineEdition') AS int) = 5 THEN 1 ELSE 0 END AS azure,
  CAST(SERVERPROPERTY('IsHadrEnabled') AS int) AS availability_groups,
  (SELECT is_query_store_on FROM sys.databases WHERE name = DB_NAME()) AS query_store,
  CASE WHEN DATABASEPROPERTYEX(DB_NAME(), 'Updateability') = 'READ_ONLY' THEN 1 ELSE 0 END AS read_only
