/* check sizes */
-- pg_total_relation_size would wait for a table or index that a migration holds.
WITH locked AS MATERIALIZED (
  SELECT coalesce(x.indrelid, l.relation) FROM pg_locks l LEFT JOIN pg_index x ON x.indexrelid = l.relation
  WHERE l.mode = 'AccessExclusiveLock')
SELECT c.oid::regclass AS name,
  CASE WHEN c.oid IN (TABLE locked) THEN c.relpages * current_setting('block_size')::bigint
    ELSE pg_total_relation_size(c.oid) END AS bytes,
  CASE WHEN c.reltuples > 0 THEN c.reltuples ELSE pg_stat_get_live_tuples(c.oid) END AS row_count
FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
WHERE c.relkind IN ('r', 'm') AND n.nspname !~ '^(pg_|information_schema$)' AND (c.relpersistence = 'p' OR NOT pg_is_in_recovery())
ORDER BY 2 DESC NULLS LAST LIMIT 20

/* check vacuum; if !replica */
-- Autovacuum comes by once a minute, and a busy small table collects a few thousand dead rows meanwhile.
SELECT 'dead_rows' AS kind, relid::regclass::text AS subject, n_dead_tup AS value, n_dead_tup + n_live_tup AS limit_value,
  CASE WHEN off THEN 'Turn autovacuum on for it. ' ELSE '' END || E'End whatever holds vacuum back, then run:\nVACUUM (ANALYZE) ' || relid::regclass || ';' AS remedy
FROM pg_stat_user_tables s JOIN pg_class c ON c.oid = s.relid,
  LATERAL (SELECT NOT current_setting('autovacuum')::boolean OR coalesce(c.reloptions::text ~* 'autovacuum_enabled=(f|of|n|0)', false)) a (off)
WHERE n_dead_tup >= CASE WHEN off OR last_vacuum > now() - interval '1 hour' THEN 1000 ELSE 10000 END
ORDER BY n_dead_tup::float / (n_dead_tup + n_live_tup + 1) DESC LIMIT 10

/* check vacuum; if !replica */
SELECT CASE WHEN age >= 5000000 OR dead THEN 'warning' ELSE 'notice' END AS severity,
  'vacuum is held back, by ' || age || ' transactions, by ' || holder AS finding, next_step
FROM (
  SELECT greatest(age(backend_xmin), age(backend_xid)), 'session ' || pid || ' (user ' || usename || ', ' || state || '), open for ' || date_trunc('second', now() - xact_start),
    'SELECT pg_terminate_backend(' || pid || ');'
  FROM pg_stat_activity WHERE datname = current_database() AND backend_type = 'client backend' AND xact_start < now() - interval '5 s' AND query !~* '^vacuum'
  UNION ALL
  SELECT age(transaction), 'the prepared transaction ' || quote_literal(gid) || ', open for ' || date_trunc('second', now() - prepared), 'ROLLBACK PREPARED ' || quote_literal(gid) || ';'
  FROM pg_prepared_xacts WHERE database = current_database() AND prepared < now() - interval '1 s'
  UNION ALL
  SELECT greatest(age(xmin), age(catalog_xmin)), 'the replication slot ' || slot_name, 'Let its consumer catch up, or drop the slot.'
  FROM pg_replication_slots WHERE (NOT active AND xmin IS NOT NULL) OR greatest(age(xmin), age(catalog_xmin)) >= 1000000
  UNION ALL
  SELECT age(backend_xmin), 'a query on the replica ' || application_name || ', through hot_standby_feedback', 'End the long query on that replica.'
  FROM pg_stat_replication WHERE age(backend_xmin) >= 100000) holders (age, holder, next_step),
  (SELECT EXISTS (SELECT FROM pg_stat_user_tables WHERE n_dead_tup >= greatest(1000, n_live_tup / 3))) tables (dead)
WHERE age >= 100000 OR (dead AND age > 0) ORDER BY age DESC LIMIT 2

/* check bloat */
-- The pages and the rows are both those of the last vacuum or analysis. Without statistics, a row is taken to be as wide as it can be.
SELECT 'warning' AS severity,
  'table ' || name || ' is bloated: it takes ' || pg_size_pretty(bytes) || ' for ' || row_count || ' rows, which need about ' || pg_size_pretty(needed::bigint) AS finding,
  'Rewrite it with pg_repack. VACUUM FULL ' || name || ' does the same, but blocks reads and writes meanwhile.' AS next_step
FROM (
  SELECT c.oid::regclass::text AS name, c.relpages * current_setting('block_size')::bigint AS bytes, c.reltuples::bigint AS row_count,
    c.reltuples * coalesce((SELECT 32 + sum(s.avg_width) FROM pg_stats s WHERE (s.schemaname, s.tablename) = (n.nspname, c.relname) AND NOT s.inherited), 4096)
      * 100 / coalesce(substring(c.reloptions::text FROM 'fillfactor=(\d+)')::int, 100) AS needed
  FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
  WHERE c.relkind IN ('r', 'm') AND c.relpages >= 1024 AND c.reltuples >= 0) sized
WHERE bytes > 3 * needed ORDER BY bytes - needed DESC LIMIT 5

/* check statistics; if !replica */
SELECT CASE WHEN known > 0 OR off THEN 'warning' ELSE 'notice' END AS severity,
  'the statistics of ' || relid::regclass || ' are stale: ' || n_mod_since_analyze || ' rows have changed'
    || CASE WHEN known < 0 THEN ', and it was never analysed' ELSE ' since its last analysis; the planner knows of ' || known || ' rows, and it has ' || n_live_tup END
    || CASE WHEN off THEN ' (autovacuum is off)' ELSE '' END AS finding,
  'ANALYZE ' || relid::regclass || ';' AS next_step
FROM pg_stat_user_tables s JOIN pg_class c ON c.oid = s.relid,
  LATERAL (SELECT CASE WHEN coalesce(last_analyze, last_autoanalyze) IS NULL THEN -1 ELSE c.reltuples::bigint END,
    NOT current_setting('autovacuum')::boolean OR coalesce(c.reloptions::text ~* 'autovacuum_enabled=(f|of|n|0)', false)) a (known, off)
WHERE CASE WHEN off THEN n_mod_since_analyze >= greatest(10000, known / 2) ELSE n_mod_since_analyze >= 50000 AND n_live_tup > 10 * known END
ORDER BY n_mod_since_analyze DESC LIMIT 5

/* check wraparound */
SELECT CASE WHEN used > 1500000000 THEN 'critical' ELSE 'warning' END AS severity,
  'database ' || datname || ' has used ' || used || ' of 2 billion ' || what || ' ids; writes stop at the end' AS finding,
  E'End old transactions and drop stale replication slots, then run there:\nVACUUM (FREEZE);' AS next_step
FROM pg_database, LATERAL (VALUES ('transaction', age(datfrozenxid), 'autovacuum_freeze_max_age'), ('multixact', mxid_age(datminmxid), 'autovacuum_multixact_freeze_max_age')) ids (what, used, forced_at)
WHERE used > least(1000000000, 2 * current_setting(forced_at)::bigint) ORDER BY used DESC LIMIT 3

/* check sequences */
-- A sequence ends where the narrowest column does that owns it or takes its default from it.
WITH fed AS (
  SELECT objid AS sequence, refobjid AS relation, refobjsubid AS position FROM pg_depend WHERE classid = 1259 AND deptype IN ('a', 'i') AND refobjsubid > 0
  UNION SELECT d.refobjid, f.adrelid, f.adnum FROM pg_attrdef f JOIN pg_depend d ON d.classid = 2604 AND d.objid = f.oid AND d.refclassid = 1259)
SELECT * FROM (
  SELECT 'sequence' AS kind,
    s.seqrelid::regclass || CASE WHEN t.most < s.seqmax THEN ', which feeds the ' || a.atttypid::regtype || ' column ' || a.attrelid::regclass || '.' || quote_ident(a.attname) || ',' ELSE '' END AS subject,
    -- A replica cannot read an unlogged sequence.
    CASE WHEN (c.relpersistence = 'p' OR (c.relpersistence = 'u' AND NOT pg_is_in_recovery())) AND has_sequence_privilege(s.seqrelid, 'SELECT,USAGE')
      AND s.seqrelid NOT IN (SELECT relation FROM pg_locks WHERE mode IN ('AccessExclusiveLock', 'ShareRowExclusiveLock') AND relation IS NOT NULL)
      THEN pg_sequence_last_value(s.seqrelid) END AS value,
    least(s.seqmax, t.most) AS limit_value, 'Move the column and its sequence to bigint before inserts fail.' AS remedy
  FROM pg_sequence s JOIN pg_class c ON c.oid = s.seqrelid
  LEFT JOIN fed ON fed.sequence = s.seqrelid
  LEFT JOIN pg_attribute a ON a.attrelid = fed.relation AND a.attnum = fed.position
  LEFT JOIN (VALUES (21, 32767), (23, 2147483647)) t (type, most) ON t.type = a.atttypid
  WHERE NOT s.seqcycle AND s.seqincrement > 0 OFFSET 0) used
WHERE value > limit_value / 2

/* check sequences */
SELECT 'unchecked' AS severity, 'sequences: ' || count(*) || ' cannot be read by this account' AS finding,
  'GRANT SELECT ON ALL SEQUENCES IN SCHEMA <schema> TO <this account>;' AS next_step
FROM pg_sequence s JOIN pg_class c ON c.oid = s.seqrelid WHERE c.relpersistence <> 't' AND NOT has_sequence_privilege(seqrelid, 'SELECT,USAGE') HAVING count(*) > 0

/* check sequences behind their columns; if !replica */
-- Statistics only name the suspects, as they outlive a TRUNCATE and a restarted sequence hides its value. Each is confirmed afterwards, through an index.
WITH fed AS (
  SELECT objid AS sequence, refobjid AS relation, refobjsubid AS position FROM pg_depend WHERE classid = 1259 AND deptype = 'i' AND refobjsubid > 0
  -- The default is nextval, bare or cast to a narrower integer. pg_get_expr would wait for a locked table.
  UNION SELECT d.refobjid, f.adrelid, f.adnum FROM pg_attrdef f JOIN pg_depend d ON d.classid = 2604 AND d.objid = f.oid AND d.refclassid = 1259
  WHERE f.adbin::text ~ '^[{]FUNCEXPR :funcid (1574|480|714) ' AND f.adbin::text !~ 'OPEXPR'),
locked AS MATERIALIZED (SELECT relation FROM pg_locks WHERE mode IN ('AccessExclusiveLock', 'ShareRowExclusiveLock') AND relation IS NOT NULL)
SELECT 'warning' AS severity,
  format('sequence %s is behind the values in %s.%I, so inserts get keys that are taken, now or when it reaches them', s.seqrelid::regclass, c.oid::regclass, a.attname) AS finding,
  format('SELECT setval(%L, (SELECT max(%I) FROM %s));', s.seqrelid::regclass, a.attname, c.oid::regclass) AS next_step,
  format('SELECT (SELECT max(%I) FROM %s) > last_value::numeric - (NOT is_called)::int FROM %s', a.attname, c.oid::regclass, s.seqrelid::regclass) AS confirmation
FROM fed JOIN pg_sequence s ON s.seqrelid = fed.sequence JOIN pg_class q ON q.oid = s.seqrelid
JOIN pg_class c ON c.oid = fed.relation JOIN pg_namespace n ON n.oid = c.relnamespace
-- Each OFFSET keeps a table out of the search for a join order, which took fifty times as long as the query.
CROSS JOIN LATERAL (SELECT attname, attnum, atttypid FROM pg_attribute WHERE attrelid = c.oid AND attnum = fed.position OFFSET 0) a
WHERE s.seqincrement > 0 AND NOT s.seqcycle AND NOT c.relispartition AND NOT c.relrowsecurity
  AND EXISTS (SELECT FROM pg_index x WHERE x.indrelid = c.oid AND x.indkey[0] = a.attnum AND x.indisunique AND x.indisvalid AND x.indpred IS NULL OFFSET 0)
  AND CASE WHEN a.atttypid IN (20, 21, 23) AND q.relpersistence <> 't' AND has_table_privilege(q.oid, 'SELECT') AND c.oid NOT IN (TABLE locked) AND q.oid NOT IN (TABLE locked)
      AND has_schema_privilege(n.oid, 'USAGE') AND has_schema_privilege(q.relnamespace, 'USAGE')
    THEN (SELECT max(v) FROM pg_stats t, unnest(t.histogram_bounds::text::bigint[] || t.most_common_vals::text::bigint[]) v
      WHERE (t.schemaname, t.tablename, t.attname) = (n.nspname, c.relname, a.attname)) > coalesce(pg_sequence_last_value(s.seqrelid), s.seqstart::numeric - 1) END
ORDER BY c.reltuples DESC LIMIT 200

/* check narrow foreign keys */
-- The key's greatest value is read afterwards, through its index, where that runs no policy and waits for no lock.
SELECT k.conrelid::regclass || '.' || quote_ident(a.attname) || ' (' || a.atttypid::regtype || '), which refers to ' || k.confrelid::regclass || '.' || quote_ident(b.attname) || ' (' || b.atttypid::regtype || '),' AS subject,
  CASE a.atttypid WHEN 21 THEN 32767 ELSE 2147483647 END AS limit_value,
  CASE WHEN c.relkind = 'r' AND NOT c.relhassubclass AND NOT c.relrowsecurity AND (c.relpersistence = 'p' OR NOT pg_is_in_recovery())
      AND has_schema_privilege(c.relnamespace, 'USAGE') AND has_column_privilege(c.oid, b.attnum, 'SELECT')
      AND NOT EXISTS (SELECT FROM pg_locks WHERE relation = c.oid AND mode = 'AccessExclusiveLock')
    THEN format('SELECT max(%I) FROM %s', b.attname, k.confrelid::regclass) END AS greatest
FROM pg_constraint k JOIN pg_class c ON c.oid = k.confrelid
JOIN pg_attribute a ON a.attrelid = k.conrelid AND a.attnum = k.conkey[1]
JOIN pg_attribute b ON b.attrelid = k.confrelid AND b.attnum = k.confkey[1]
WHERE k.contype = 'f' AND k.conparentid = 0 AND cardinality(k.conkey) = 1 AND a.atttypid IN (21, 23) AND b.atttypid IN (20, 23) AND a.attlen < b.attlen
ORDER BY c.reltuples DESC LIMIT 500

/* check collations; if v15 */
SELECT 'warning' AS severity,
  'this database was sorted by version ' || datcollversion || ' of its collation, and the system now has ' || pg_database_collation_actual_version(oid) || ', so indexes on text can miss rows' AS finding,
  'Rebuild those indexes, then run ALTER DATABASE … REFRESH COLLATION VERSION.' AS next_step
FROM pg_database WHERE datname = current_database() AND datcollversion <> pg_database_collation_actual_version(oid)

/* check checkpoints; if !replica, !aurora */
SELECT 'warning' AS severity,
  requested || ' checkpoints were forced, and ' || timed || ' ran on schedule, since ' || date_trunc('second', stats_reset) AS finding,
  'Each rewrites whole pages into the WAL. Unless a job runs CHECKPOINT, raise max_wal_size.' AS next_step
FROM ${checkpoints} c, LATERAL (SELECT coalesce(to_jsonb(c) ->> 'num_requested', to_jsonb(c) ->> 'checkpoints_req')::bigint,
  coalesce(to_jsonb(c) ->> 'num_timed', to_jsonb(c) ->> 'checkpoints_timed')::bigint) n (requested, timed)
WHERE requested >= greatest(20, 2 * timed)
