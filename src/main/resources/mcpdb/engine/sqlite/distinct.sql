-- ANALYZE records an index's rows, and then the average for one value of its first column.
SELECT s.tbl AS table_name, k.name,
  CAST(s.stat AS REAL) / max(1, CAST(substr(s.stat, instr(s.stat, ' ') + 1) AS INTEGER)) AS figure
FROM sqlite_stat1 s CROSS JOIN pragma_index_info(s.idx) k
WHERE k.seqno = 0 AND k.name IS NOT NULL
