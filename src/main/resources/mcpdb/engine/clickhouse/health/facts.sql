-- These tables are not in every version, build or configuration.
SELECT countIf(name = 'query_log') > 0 AS logged, countIf(name = 'view_refreshes') > 0 AS refreshes, countIf(name = 'kafka_consumers') > 0 AS kafka FROM system.tables WHERE database = 'system'
