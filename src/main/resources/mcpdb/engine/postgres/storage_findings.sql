SELECT 'unchecked' AS severity, 'sequences: ' || count(*) || ' cannot be read by this account' AS finding,
  'GRANT SELECT ON ALL SEQUENCES IN SCHEMA <schema> TO <this account>;' AS next_step
FROM pg_sequence WHERE NOT has_sequence_privilege(seqrelid, 'SELECT,USAGE') HAVING count(*) > 0
UNION ALL
SELECT CASE WHEN age(datfrozenxid) > 1500000000 THEN 'critical' ELSE 'warning' END,
  'database ' || datname || ' has used ' || age(datfrozenxid) || ' of 2 billion transaction ids; writes stop at the end',
  E'End old transactions and drop stale replication slots, then run there:\nVACUUM (FREEZE);'
FROM pg_database WHERE age(datfrozenxid) > 1000000000
