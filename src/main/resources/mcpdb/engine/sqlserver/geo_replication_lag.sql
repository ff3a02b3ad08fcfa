SELECT 'replication_lag' AS kind, 'replica ' + partner_server AS subject, replication_lag_sec AS value,
  'Give the secondary the same service tier as the primary.' AS remedy
FROM sys.dm_geo_replication_link_status WHERE replication_lag_sec IS NOT NULL
