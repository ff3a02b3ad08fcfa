-- A Distributed or Buffer table shows another's rows under the same column names. A view with parameters has no columns.
-- The target of materialized views counts as a SELECT of its columns from them.
SELECT {mention} AS mention, t.database AS schema_name, t.name AS name, c.position AS position, c.name AS column_name,
  c.default_expression AS expression, c.default_kind IN ('ALIAS', 'MATERIALIZED', 'EPHEMERAL') AS is_unlisted,
  c.is_in_partition_key AS is_key, t.database AS scope,
  multiIf(c.position > 1, '', feeding.views = '' OR t.as_select != '', t.as_select,
    concat('SELECT ', arrayStringConcat(groupArray(concat('`', replaceAll(c.name, '`', '``'), '`'))
      OVER (ORDER BY c.position ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING), ', '), ' FROM ', feeding.views)) AS query,
  t.engine != 'View' AS is_stored,
  toJSONString(extractGroups(t.engine_full, '^(?:Distributed[(]\'[^\']*\', |Buffer[(])\'([^\']*)\', \'([^\']*)\'')) AS relatives,
  t.engine IN ('Merge', 'Dictionary', 'Alias') OR t.name LIKE '.inner%' AS is_opaque
FROM (SELECT database, name, engine, engine_full, as_select FROM system.tables
  WHERE database = coalesce(nullIf({schema}, ''), nullIf({scope}, ''), currentDatabase()) AND name = {name} ) AS t
LEFT JOIN (SELECT * FROM system.columns
  WHERE database = coalesce(nullIf({schema}, ''), nullIf({scope}, ''), currentDatabase()) AND table = {name} ) AS c ON c.table = t.name
CROSS JOIN (SELECT arrayStringConcat(groupArray(concat('`', replaceAll(database, '`', '``'), '`.`', replaceAll(name, '`', '``'), '`')), ', ') AS views
  FROM system.tables WHERE engine = 'MaterializedView' AND replaceAll(extract(create_table_query, ' TO ((?:`[^`]*`|[^` ])+)'), '`', '')
    = concat(coalesce(nullIf({schema}, ''), nullIf({scope}, ''), currentDatabase()), '.', {name} )) AS feeding
