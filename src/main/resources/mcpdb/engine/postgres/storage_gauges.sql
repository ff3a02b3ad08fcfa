SELECT 'dead_rows' AS kind, relid::regclass::text AS subject, n_dead_tup::numeric AS value, (n_dead_tup + n_live_tup)::numeric AS limit_value,
  E'Look for an old open transaction that holds vacuum back, then run:\nVACUUM (ANALYZE) ' || relid::regclass || ';' AS remedy
FROM pg_stat_user_tables WHERE n_dead_tup > 0
UNION ALL
-- A bigint sequence that feeds an integer column ends where the column does.
SELECT 'sequence', s.seqrelid::regclass::text, pg_sequence_last_value(s.seqrelid),
  least(s.seqmax, CASE a.atttypid WHEN 21 THEN 32767 WHEN 23 THEN 2147483647 END),
  'Move the column and its sequence to bigint before inserts fail.'
FROM pg_sequence s
JOIN pg_class c ON c.oid = s.seqrelid AND c.relpersistence <> 't'
LEFT JOIN pg_depend d ON d.classid = 1259 AND d.objid = s.seqrelid AND d.deptype IN ('a', 'i') AND d.refobjsubid > 0
LEFT JOIN pg_attribute a ON a.attrelid = d.refobjid AND a.attnum = d.refobjsubid
WHERE NOT s.seqcycle AND s.seqincrement > 0 AND has_sequence_privilege(s.seqrelid, 'SELECT,USAGE')
  AND s.seqrelid NOT IN (SELECT relation FROM pg_locks WHERE mode IN ('AccessExclusiveLock', 'ShareRowExclusiveLock') AND relation IS NOT NULL)
