SELECT digest_text AS body, count_star AS calls
FROM performance_schema.events_statements_summary_by_digest
WHERE schema_name = DATABASE() AND sum_errors < count_star AND (digest_text LIKE '%` = `%' OR digest_text LIKE '% USING %') AND digest_text NOT LIKE '%\_schema`%'
ORDER BY count_star DESC LIMIT 500
