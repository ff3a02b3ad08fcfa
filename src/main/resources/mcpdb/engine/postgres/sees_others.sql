SELECT pg_has_role('pg_read_all_stats', 'USAGE') AS sees
