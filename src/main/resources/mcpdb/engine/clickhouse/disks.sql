SELECT if(free_space < total_space * 0.03, 'critical', 'warning') AS severity,
  concat('disk ', name, ' has ', formatReadableSize(free_space), ' free of ', formatReadableSize(total_space)) AS finding,
  'Merges need free space. Drop old partitions, set a TTL, or grow the disk.' AS next_step
FROM system.disks WHERE free_space < total_space * 0.1
