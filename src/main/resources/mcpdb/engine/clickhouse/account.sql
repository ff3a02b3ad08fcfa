SELECT currentUser() AS user_name, currentDatabase() AS database_name, {account_readonly:String} = '1' AS is_read_only
