-- An integer primary key has no index of its own.
WITH wanted AS MATERIALIZED (SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage > 0 AND {names name})
SELECT 'main' AS table_schema, m.name AS table_name, i.name, k.name AS key_name, k."desc" AS is_descending,
  i.origin = 'pk' AS is_primary, i."unique" AS is_unique,
  lower(k.coll) AS key_collation, k.seqno AS position
FROM wanted m CROSS JOIN pragma_index_list(m.name) i CROSS JOIN pragma_index_xinfo(i.name) k
WHERE k.key AND i.origin <> 'pk'
UNION ALL
SELECT 'main', m.name, 'primary', c.name, 0, 1, 1, NULL, c.pk
FROM wanted m CROSS JOIN pragma_table_info(m.name) c WHERE c.pk > 0

