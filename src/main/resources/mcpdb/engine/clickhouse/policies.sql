SELECT database AS table_schema, table AS table_name, concat('policy ', short_name) AS name,
  concat(if(is_restrictive, 'restrictive ', ''), 'to ', if(apply_to_all, 'all', arrayStringConcat(arraySort(apply_to_list), ', ')),
    if(empty(apply_to_except), '', concat(' except ', arrayStringConcat(arraySort(apply_to_except), ', '))), ' using (', ifNull(select_filter, ''), ')') AS value
FROM system.row_policies WHERE (database = currentDatabase() OR {schemas database}) AND {names table}
