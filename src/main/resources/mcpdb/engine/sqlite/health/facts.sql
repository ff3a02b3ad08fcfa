-- Sizing each table and checking the pages read the whole file.
SELECT page_count * page_size AS bytes, freelist_count * page_size AS free_bytes,
  page_count * page_size <= 500 * 1024 * 1024 AS sizeable, page_count * page_size <= 50 * 1024 * 1024 AS small,
  (SELECT file FROM pragma_database_list WHERE name = 'main') AS file,
  EXISTS (SELECT 1 FROM sqlite_master WHERE name = 'sqlite_sequence') AS sequences,
  EXISTS (SELECT 1 FROM sqlite_master WHERE name = 'sqlite_stat1') AS analysed
FROM pragma_page_count, pragma_page_size, pragma_freelist_count
