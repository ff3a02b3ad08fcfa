SELECT SUSER_SNAME() AS user_name, DB_NAME() AS database_name, IS_SRVROLEMEMBER('sysadmin') AS is_superuser
