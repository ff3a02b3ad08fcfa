-- Skipping indexes, from the DDL because system.data_skipping_indices needs a grant of its own.
-- The primary key is left out: it is not unique.
SELECT database AS table_schema, t.name AS table_name, trim(BOTH '`' FROM part[1]) AS name,
  if(match(part[2], '^[(][^()]*[)]$'), substring(part[2], 2, -1), part[2]) AS key_name,
  part[3] AS method, concat('granularity ', part[4]) AS extra
FROM (SELECT database, name, create_table_query FROM system.tables
  WHERE (database = currentDatabase() OR {schemas database}) AND {names name} AND position(create_table_query, ' INDEX ') > 0) AS t
ARRAY JOIN extractAllGroupsVertical(ifNull(formatQueryOrNull(create_table_query), ''),
  '\n    INDEX (`[^`]+`|[^ ]+) ([^\n]+) TYPE ([^\n]+) GRANULARITY ([0-9]+)') AS part
