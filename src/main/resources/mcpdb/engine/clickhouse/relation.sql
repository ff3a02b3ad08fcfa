-- A Distributed or Buffer table shows another's rows under the same column names.
SELECT {mention} AS mention, c.database AS schema_name, c.table AS name, c.position AS position, c.name AS column_name,
  c.default_expression AS expression, c.default_kind IN ('ALIAS', 'MATERIALIZED', 'EPHEMERAL') AS is_unlisted, c.database AS scope,
  if(c.position = 1, t.as_select, '') AS query, t.engine = 'MaterializedView' AS is_stored,
  toJSONString(extractGroups(t.engine_full, '^(?:Distributed[(]\'[^\']*\', |Buffer[(])\'([^\']*)\', \'([^\']*)\'')) AS relatives,
  t.engine IN ('Merge', 'Dictionary', 'Alias') OR c.table LIKE '.inner%' AS is_opaque
FROM (SELECT * FROM system.columns WHERE database = coalesce(nullIf({schema}, ''), nullIf({scope}, ''), currentDatabase()) AND table = {name} ) AS c
CROSS JOIN (SELECT engine, engine_full, as_select FROM system.tables
  WHERE database = coalesce(nullIf({schema}, ''), nullIf({scope}, ''), currentDatabase()) AND name = {name} ) AS t
