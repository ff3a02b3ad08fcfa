SHOW SESSION STATUS WHERE variable_name IN ('Created_tmp_disk_tables', 'Sort_merge_passes')
