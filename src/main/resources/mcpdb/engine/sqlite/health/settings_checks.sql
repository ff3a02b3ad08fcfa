/* check the journal mode */
SELECT 'info' AS severity, 'the file has ' || CASE journal_mode WHEN 'wal' THEN 'a write-ahead log' ELSE 'a rollback journal, so a writer and readers block each other; with journal_mode=WAL they do not' END AS finding
FROM pragma_journal_mode
