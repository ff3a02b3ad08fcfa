SELECT 'main' AS name
