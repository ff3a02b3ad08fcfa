/* check settings and counters; also locks, activity, storage */
SELECT REPLACE(RTRIM(counter_name), ' ', '_') COLLATE DATABASE_DEFAULT AS name, CAST(cntr_value AS nvarchar(60)) COLLATE DATABASE_DEFAULT AS value
FROM sys.dm_os_performance_counters
WHERE (counter_name = 'Number of Deadlocks/sec' AND instance_name = '_Total') OR (counter_name = 'Page life expectancy' AND object_name LIKE '%Buffer Manager%')
  OR counter_name IN ('Version Store Size (KB)', 'Batch Requests/sec')
UNION ALL SELECT 'uptime', CAST(DATEDIFF(second, sqlserver_start_time, GETDATE()) AS nvarchar(60)) FROM sys.dm_os_sys_info

/* check settings and counters; needs definition */
SELECT REPLACE(name, ' ', '_') COLLATE DATABASE_DEFAULT AS name, CAST(value_in_use AS nvarchar(60)) COLLATE DATABASE_DEFAULT AS value
FROM sys.configurations WHERE name IN ('priority boost', 'max server memory (MB)', 'lightweight pooling', 'user connections')
UNION ALL
SELECT o.name, CAST(o.value AS nvarchar(60)) FROM sys.databases d CROSS APPLY (VALUES ('auto_shrink', CAST(d.is_auto_shrink_on AS int)), ('auto_close', d.is_auto_close_on),
  ('auto_create_stats', d.is_auto_create_stats_on), ('auto_update_stats', d.is_auto_update_stats_on), ('page_verify', d.page_verify_option),
  ('user_access', d.user_access), ('read_only', d.is_read_only), ('delayed_durability', d.delayed_durability)) o (name, value)
WHERE d.name = DB_NAME()
