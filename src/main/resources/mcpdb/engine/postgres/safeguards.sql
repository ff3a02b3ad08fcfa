-- Read back inside a transaction that is set up like any other.
SELECT current_setting('transaction_read_only') = 'on' AS read_only, current_setting('statement_timeout') <> '0' AS time_limit,
  has_function_privilege('pg_catalog.pg_advisory_unlock_all()', 'EXECUTE') AS may_unlock
