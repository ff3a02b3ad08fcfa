SELECT name, value, changed, ifNull(min, '') AS min, ifNull(max, '') AS max, readonly FROM system.settings
WHERE name LIKE '%overflow_mode' OR name IN ('readonly', 'max_execution_time', 'lock_acquire_timeout', 'max_query_size',
  'max_memory_usage', 'max_rows_to_read', 'max_bytes_to_read',
  'cancel_http_readonly_queries_on_client_close', 'format_tsv_null_representation', 'output_format_tsv_crlf_end_of_line')
