SELECT 'policies on a whole database' AS subject, '' AS lacks WHERE {whole}
