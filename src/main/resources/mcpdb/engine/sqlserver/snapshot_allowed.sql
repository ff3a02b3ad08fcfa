SELECT name FROM sys.databases WHERE name = DB_NAME() AND snapshot_isolation_state = 1
