-- Of the rarer kinds of object, only those that this database has are named.
SELECT DISTINCT subject, NULL AS lacks FROM (
  SELECT 'operators' AS subject, tableoid, oid FROM pg_operator
  UNION ALL SELECT 'operator classes', tableoid, oid FROM pg_opclass
  UNION ALL SELECT 'casts', tableoid, oid FROM pg_cast
  UNION ALL SELECT 'definitions of collations', tableoid, oid FROM pg_collation
  UNION ALL SELECT 'conversions', tableoid, oid FROM pg_conversion
  UNION ALL SELECT 'event triggers', tableoid, oid FROM pg_event_trigger
  UNION ALL SELECT 'publications', tableoid, oid FROM pg_publication
  UNION ALL SELECT 'extended statistics', tableoid, oid FROM pg_statistic_ext
  UNION ALL SELECT 'foreign servers', tableoid, oid FROM pg_foreign_server
  UNION ALL SELECT 'foreign-data wrappers', tableoid, oid FROM pg_foreign_data_wrapper
  UNION ALL SELECT 'text search configurations', tableoid, oid FROM pg_ts_config
  UNION ALL SELECT 'text search dictionaries', tableoid, oid FROM pg_ts_dict) o
WHERE {whole} AND o.oid >= 16384 AND NOT {of extension o.oid}
UNION ALL
SELECT 'defaults, indexes, checks, keys and triggers of single partitions', NULL WHERE {whole} AND EXISTS (SELECT FROM pg_partitioned_table)
UNION ALL
SELECT 'options of foreign columns', NULL WHERE {whole} AND EXISTS (SELECT FROM pg_foreign_table)
UNION ALL
SELECT 'schema ' || quote_ident(nspname), 'USAGE' FROM pg_namespace
WHERE {whole} AND nspname !~ '^(pg_|information_schema$)' AND NOT has_schema_privilege(oid, 'USAGE')
