-- Another database's table, and a materialized view's own storage, is listed only when it is asked for by name.
SELECT database AS table_schema, name AS table_name, currentDatabase() AS default_schema,
  multiIf(engine = 'MaterializedView', 'materialized view', engine LIKE '%View', 'view', engine = 'Dictionary', 'dictionary',
    engine = 'Distributed', 'distributed table', 'table') AS kind,
  total_rows AS estimated_rows, comment
FROM system.tables
WHERE (database = currentDatabase() OR {schemas database}) AND {names name} AND (name NOT LIKE '.inner%' OR {named name})
