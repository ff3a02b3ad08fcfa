-- The server stores a view's query with every table's database.
SELECT t.database AS table_schema, t.name AS table_name, 'used by views' AS name, if(v.database = currentDatabase(), v.name, concat(v.database, '.', v.name)) AS value
FROM (SELECT database, name FROM system.tables WHERE (database = currentDatabase() OR {schemas database}) AND {named name}) AS t
CROSS JOIN (SELECT database, name, concat(replaceRegexpAll(replaceAll(as_select, '`', ''), '[(),]', ' '), ' ') AS text FROM system.tables
  WHERE (database = currentDatabase() OR {schemas database}) AND engine LIKE '%View') AS v
WHERE position(v.text, concat(' ', t.database, '.', t.name, ' ')) > 0
