(SELECT multiIf(latest_fail_reason != '', 'critical', create_time < now() - INTERVAL 1 HOUR, 'warning', 'info') AS severity,
  concat('mutation on ', table, ' is unfinished after ', toString(dateDiff('second', create_time, now())), ' s with ', toString(parts_to_do),
    ' parts to do: ') AS finding,
  concat(leftUTF8(command, 140), if(latest_fail_reason = '', '', concat('; it fails with ', leftUTF8(latest_fail_reason, 200)))) AS statement,
  if(severity = 'info', '', concat('Later mutations wait behind it. To give it up, leaving the parts it has changed:\nKILL MUTATION WHERE (database, table, mutation_id) = ',
    toString((database, table, mutation_id)), ';')) AS next_step
FROM system.mutations WHERE NOT is_done AND database = currentDatabase() ORDER BY create_time LIMIT 10)
UNION ALL
(SELECT if(elapsed > 3600, 'warning', 'info'),
  concat('a merge of ', toString(num_parts), ' parts of ', table, ' has run for ', toString(round(elapsed)), ' s and is ', toString(round(100 * progress)), '% done'), '',
  if(elapsed > 3600, 'Check the disk''s load and free space.', '')
FROM system.merges WHERE database = currentDatabase() AND elapsed > 10 ORDER BY elapsed DESC LIMIT 5)
