SELECT 'parts' AS kind, p.table AS subject, if(p.partition = 'tuple()', '', concat(' partition ', p.partition)) AS stored_value, p.parts AS value,
  coalesce(t.own_limit, (SELECT toUInt64(s.value) FROM system.merge_tree_settings AS s WHERE s.name = 'parts_to_throw_insert')) AS limit_value,
  'Inserts fail at the limit. Insert in larger batches or with async_insert, and check that merges run.' AS remedy
FROM (SELECT table, partition, count() AS parts FROM system.parts WHERE active AND database = currentDatabase() GROUP BY table, partition) AS p
JOIN (SELECT name, toUInt64OrNull(extract(engine_full, '\\bparts_to_throw_insert = ([0-9]+)')) AS own_limit
  FROM system.tables WHERE database = currentDatabase()) AS t ON t.name = p.table
ORDER BY value / limit_value DESC LIMIT 20
