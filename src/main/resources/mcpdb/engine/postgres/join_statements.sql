SELECT left(substring(query FROM '(?i)\mfrom\M.*'), 4000) AS body, calls
FROM {statements}
WHERE dbid = (SELECT oid FROM pg_database WHERE datname = current_database()) AND query ~ '\.[\w"]+ *= *[\w"]+\.|(?:USING|using) *\(' AND query !~ '\mpg_'
ORDER BY calls DESC LIMIT 500
