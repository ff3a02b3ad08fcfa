SELECT currentUser() AS user_name, currentDatabase() AS database_name
