/* check settings and counters; also activity; needs metrics events server_settings merge_tree_settings */
-- A metric and an event can have the same name.
SELECT lower(metric) AS name, toString(m.value) AS value FROM system.metrics AS m WHERE lower(metric) IN (${figures})
UNION ALL SELECT concat('total_', lower(event)), toString(e.value) FROM system.events AS e WHERE concat('total_', lower(event)) IN (${figures})
UNION ALL SELECT s.name, s.value FROM system.server_settings AS s WHERE s.name IN (${figures})
UNION ALL SELECT s.name, s.value FROM system.merge_tree_settings AS s WHERE s.name IN (${figures})
UNION ALL SELECT 'uptime', toString(uptime())
