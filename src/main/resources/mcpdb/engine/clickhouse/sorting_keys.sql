SELECT concat(database, '.', t.name) AS full_name, if(database = currentDatabase(), t.name, full_name) AS name, sorting_key
FROM system.tables AS t WHERE hasAny(array({tables}), [t.name, concat(database, '.', t.name)])
