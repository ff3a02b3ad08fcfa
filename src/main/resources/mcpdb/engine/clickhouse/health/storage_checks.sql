/* check sizes; needs tables */
SELECT name, total_bytes AS bytes, total_rows AS row_count
FROM system.tables WHERE database = currentDatabase() AND total_bytes > 0 ORDER BY bytes DESC LIMIT 20

/* check parts; needs parts merge_tree_settings */
SELECT 'parts' AS kind, p.table AS subject, if(p.partition = 'tuple()', '', concat(' partition ', p.partition)) AS stored_value, p.parts AS value,
  coalesce(t.own_limit, (SELECT toUInt64(s.value) FROM system.merge_tree_settings AS s WHERE s.name = 'parts_to_throw_insert')) AS limit_value,
  'Inserts fail at the limit. Insert in larger batches or with async_insert, and check that merges run.' AS remedy
FROM (SELECT table, partition, count() AS parts FROM system.parts WHERE active AND database = currentDatabase() GROUP BY table, partition) AS p
JOIN (SELECT name, toUInt64OrNull(extract(engine_full, '\\bparts_to_throw_insert = ([0-9]+)')) AS own_limit
  FROM system.tables WHERE database = currentDatabase()) AS t ON t.name = p.table
ORDER BY value / limit_value DESC LIMIT 20

/* check parts; needs parts merge_tree_settings */
SELECT if(parts >= most, 'critical', 'warning') AS severity,
  concat(p.table, ' has ', toString(parts), ' parts in ', toString(partitions), ' partitions; inserts fail at ', toString(most), ' (max_parts_in_total)') AS finding,
  'Partition by a coarser key, such as the month.' AS next_step
FROM (SELECT table, count() AS parts, uniqExact(partition_id) AS partitions, sum(rows) AS stored FROM system.parts WHERE active AND database = currentDatabase() GROUP BY table) AS p
JOIN (SELECT name, coalesce(toUInt64OrNull(extract(engine_full, '\\bmax_parts_in_total = ([0-9]+)')),
    (SELECT toUInt64(s.value) FROM system.merge_tree_settings AS s WHERE s.name = 'max_parts_in_total')) AS most
  FROM system.tables WHERE database = currentDatabase()) AS t ON t.name = p.table
WHERE parts >= most / 2 OR (partitions >= 500 AND stored / partitions < 100000) ORDER BY parts DESC LIMIT 5

/* check detached parts; needs detached_parts */
SELECT if(broken > 0, 'warning', 'notice') AS severity,
  concat(table, ' has ', toString(parts), ' detached parts, whose rows no query sees', if(broken > 0, concat('; ', toString(broken), ' of them are broken'), '')) AS finding,
  'system.detached_parts lists them. Attach, restore or drop them.' AS next_step
FROM (SELECT table, count() AS parts, countIf(reason LIKE 'broken%') AS broken FROM system.detached_parts WHERE database = currentDatabase() AND coalesce(reason, '') NOT IN ('ignored', 'clone') GROUP BY table)
ORDER BY broken DESC, parts DESC LIMIT 3

/* check mutations; needs mutations */
SELECT multiIf(latest_fail_reason != '', 'critical', create_time < now() - INTERVAL 1 HOUR, 'warning', create_time < now() - 2, 'notice', 'info') AS severity,
  concat('mutation on ', table, ' is unfinished after ', toString(dateDiff('second', create_time, now())), ' s with ', toString(parts_to_do),
    ' parts to do: ') AS finding,
  concat(leftUTF8(command, 140), if(latest_fail_reason = '', '', concat('; it fails with ', leftUTF8(latest_fail_reason, 200)))) AS statement,
  if(severity IN ('info', 'notice'), '', concat('Later mutations wait behind it. To give it up, leaving the parts it has changed:\nKILL MUTATION WHERE (database, table, mutation_id) = ',
    toString((database, table, mutation_id)), ';')) AS next_step
FROM system.mutations WHERE NOT is_done AND database = currentDatabase() ORDER BY create_time LIMIT 2 BY table LIMIT 10

/* check mutations; needs mutations */
SELECT 'warning' AS severity, concat(toString(count()), ' mutations on ', table, ' are queued') AS finding,
  'Each rewrites whole parts. Batch the changes, and check that merges are not stopped.' AS next_step
FROM system.mutations WHERE NOT is_done AND database = currentDatabase() GROUP BY table HAVING count() >= 10

/* check merges; needs merges */
SELECT if(elapsed > 3600, 'warning', 'info') AS severity,
  concat('a merge of ', toString(num_parts), ' parts of ', table, ' has run for ', toString(round(elapsed)), ' s and is ', toString(round(100 * progress)), '% done') AS finding,
  if(elapsed > 3600, 'Check the disk''s load and free space.', '') AS next_step
FROM system.merges WHERE database = currentDatabase() AND elapsed > 10 ORDER BY elapsed DESC LIMIT 5

/* check disks; needs disks */
SELECT if(free_space < total_space * 0.03, 'critical', 'warning') AS severity,
  concat('disk ', name, ' has ', formatReadableSize(free_space), ' free of ', formatReadableSize(total_space)) AS finding,
  'Merges need free space. Drop old partitions, set a TTL, or grow the disk.' AS next_step
FROM system.disks WHERE free_space < total_space * 0.1

/* check dictionaries; needs dictionaries */
SELECT 'warning' AS severity, concat('dictionary ', name, ' fails to load with ', extract(last_exception, '\\(([A-Z_]+)\\)')) AS finding,
  'last_exception in system.dictionaries has the cause.' AS next_step
FROM system.dictionaries WHERE database IN ('', currentDatabase()) AND last_exception != '' LIMIT 5

/* check refreshed views; if refreshes; needs view_refreshes */
SELECT 'warning' AS severity, concat('the refresh of ', view, ' fails with ', extract(exception, '\\(([A-Z_]+)\\)'), ', so its rows are stale') AS finding,
  'exception in system.view_refreshes has the cause.' AS next_step
FROM system.view_refreshes WHERE database = currentDatabase() AND exception != '' LIMIT 5

/* check Kafka consumers; if kafka; needs kafka_consumers */
SELECT DISTINCT 'warning' AS severity, concat('a Kafka consumer of ', table, ' has failed in the last 10 min') AS finding, 'system.kafka_consumers has the errors.' AS next_step
FROM system.kafka_consumers WHERE database = currentDatabase() AND arrayExists(at -> at > now() - 600, `exceptions.time`) LIMIT 5
