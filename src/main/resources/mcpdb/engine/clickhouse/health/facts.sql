-- These tables are not in every version or build.
SELECT countIf(name = 'view_refreshes') > 0 AS refreshes, countIf(name = 'kafka_consumers') > 0 AS kafka FROM system.tables WHERE database = 'system'
