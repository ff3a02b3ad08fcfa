SELECT name, name IN ('system', 'information_schema', 'INFORMATION_SCHEMA') AS is_system, comment AS detail
FROM system.databases ORDER BY name
