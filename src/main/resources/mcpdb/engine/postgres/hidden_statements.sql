SELECT 'unchecked' AS severity, 'other accounts'' statements are hidden from this account' AS finding,
  'GRANT pg_read_all_stats TO <this account>;' AS next_step
WHERE NOT pg_has_role('pg_read_all_stats', 'USAGE')
