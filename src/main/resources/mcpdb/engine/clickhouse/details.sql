-- The database's own name and a replica's path are taken out, since they differ between equal databases.
WITH if(match(create_table_query, ' (CONSTRAINT|PROJECTION|TTL) '), ifNull(formatQueryOrNull(create_table_query), ''), '') AS ddl,
  concat('([ (])`?', regexpQuoteMeta(database), '`?[.]') AS own_prefix,
  replaceRegexpOne(engine_full, ' (PARTITION BY|PRIMARY KEY|ORDER BY|SAMPLE BY|TTL|SETTINGS) .*', '') AS engine_call,
  replaceRegexpOne(engine_call, '^((Replicated|Shared)\\w+[(])''[^'']*'', ''[^'']*''(, )?', '\\1') AS engine_anywhere
SELECT database AS table_schema, t.name AS table_name, detail.1 AS name, detail.2 AS value
FROM (SELECT database, name, engine_full, create_table_query, as_select, sorting_key, primary_key, partition_key, sampling_key
  FROM system.tables WHERE (database = currentDatabase() OR {schemas database}) AND {names name}) AS t
ARRAY JOIN arrayConcat(
  [('engine', replaceAll(replaceAll(engine_anywhere, '()', ''), concat('''', database, ''''), 'currentDatabase()')),
   ('sorting key', sorting_key),
   ('primary key (not unique)', if(primary_key = sorting_key, '', primary_key)),
   ('partition key', partition_key),
   ('sampling key', sampling_key),
   ('ttl', replaceRegexpOne(extract(engine_full, ' TTL (.*)'), ' SETTINGS .*', '')),
   ('writes to', trimLeft(replaceRegexpOne(extract(create_table_query, '^CREATE MATERIALIZED VIEW [^(]* TO( [^(]+) [(]'), own_prefix, '\\1'))),
   ('refresh', extract(create_table_query, '^CREATE MATERIALIZED VIEW [^(]* REFRESH ([^(]+) [(]')),
   ('sql security', if(match(create_table_query, ' SQL SECURITY (DEFINER|NONE) '), extract(create_table_query, ' SQL SECURITY (\\w+) '), '')),
   ('dictionary', replaceAll(replaceRegexpOne(extract(create_table_query, '^CREATE DICTIONARY [^(]*([(].*)'), ' COMMENT ''.*', ''), concat('''', database, ''''), 'currentDatabase()')),
   ('definition', replaceRegexpAll(as_select, own_prefix, '\\1'))],
  arrayMap(x -> (concat('ttl of ', x[1]), x[2]), extractAllGroupsVertical(ddl, '\n    `([^`]+)` [^\n]* TTL ([^\n]*[^,\n])')),
  arrayMap(x -> ('assumes', x), extractAll(ddl, '\n    CONSTRAINT [^\n]+ ASSUME ([^\n]*[^,\n])')),
  arrayMap(x -> ('check', x), extractAll(ddl, '\n    CONSTRAINT [^\n]+ CHECK ([^\n]*[^,\n])')),
  arrayMap(x -> ('projection', replaceRegexpAll(x, '\\s+', ' ')), extractAll(ddl, '\n    PROJECTION ([^\n]+\n    [(](?:\n     [^\n]*)+\n    [)])'))) AS detail
WHERE detail.2 != ''
