SELECT DISTINCT {mention}, 'table', database, ?, 'SELECT 1', '', 1, ''
FROM system.row_policies WHERE database = if(empty(?), currentDatabase(), ?) AND table IN ('', ?) AND {policy filters}
