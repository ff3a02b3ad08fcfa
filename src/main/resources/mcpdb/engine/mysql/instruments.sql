SELECT MIN(enabled = 'YES') AS digests FROM performance_schema.setup_consumers
WHERE name IN ('global_instrumentation', 'statements_digest')
