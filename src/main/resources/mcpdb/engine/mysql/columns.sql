-- A literal default comes without its quotes, so the empty string would look like none.
SELECT table_schema, table_name, column_name AS name, column_type AS type, is_nullable = 'YES' AS is_nullable,
  CASE WHEN column_default IS NULL OR extra LIKE '%DEFAULT_GENERATED%' OR data_type IN ('timestamp', 'datetime') AND column_default LIKE 'CURRENT%'
      THEN REPLACE(column_default, '\\''', '''')
    WHEN numeric_precision IS NOT NULL OR data_type LIKE '%binary' THEN column_default
    ELSE QUOTE(column_default) END AS default_value,
  TRIM(CONCAT_WS(' ', NULLIF(LOWER(TRIM(REPLACE(extra, 'DEFAULT_GENERATED', ''))), ''),
    CONCAT('as ', NULLIF(REPLACE(generation_expression, '\\''', ''''), '')), /*!80003 CONCAT('srid ', srs_id), */
    {detail CONCAT('collate ', collation_name)})) AS extra,
  {column source}
