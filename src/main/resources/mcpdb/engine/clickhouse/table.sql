SELECT {mention} AS mention, if(engine = 'View', 'view', 'table') AS kind, database AS schema_name, t.name AS name, as_select AS body,
  if(engine = 'View', '', 'runs a program on the server') AS effect, 0 AS is_filtered, database AS scope
FROM system.tables t WHERE database = if(empty(?), currentDatabase(), ?) AND t.name = ? AND engine IN ('View', 'Executable', 'ExecutablePool')
