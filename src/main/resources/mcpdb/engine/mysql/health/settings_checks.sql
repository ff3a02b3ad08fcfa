/* check settings and counters; also locks, activity, storage, replication */
SELECT variable_name AS name, variable_value AS value FROM {status} WHERE variable_name IN ('uptime', ${figures})
UNION ALL SELECT variable_name, variable_value FROM ${figures_schema}.global_variables WHERE variable_name IN (${figures})
