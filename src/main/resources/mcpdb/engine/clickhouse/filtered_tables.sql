SELECT DISTINCT concat(database, '.', if(table = '', '*', table)) FROM system.row_policies WHERE {policy filters} ORDER BY 1
