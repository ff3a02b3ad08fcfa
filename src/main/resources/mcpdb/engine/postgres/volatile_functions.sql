-- Fails if it finds a volatile function that the statement could call.
-- $1 all names, $2 those of harmless built-ins, $3 those written as calls, $4 those that may follow any value,
-- $5 the operator's schema.name entries, $6 whether any call names a schema.
SELECT ('mcp-db-server refused the function <' || proname || '>')::pg_catalog.int4
FROM pg_catalog.pg_proc
-- The subquery hides the names from the planner, which then keeps one plan for all.
WHERE proname = ANY ((SELECT $1::pg_catalog.name[])::pg_catalog.name[]) AND provolatile = 'v' AND CASE
  -- Procedures, triggers and sampling methods such as SYSTEM cannot be called from a SELECT.
  WHEN prokind = 'p' OR prorettype IN (2279, 3838, 3310) THEN false
  -- Built in, or written in C.
  WHEN proname = ANY ($2::pg_catalog.name[]) AND (pronamespace = 11 OR prolang IN (12, 13)) THEN false
  WHEN pg_catalog.lower(pronamespace::pg_catalog.regnamespace || '.' || proname) = ANY ($5::pg_catalog.text[]) THEN false
  WHEN NOT ($6::pg_catalog.bool OR pg_catalog.pg_function_is_visible(oid)) THEN false
  WHEN proname = ANY ($3::pg_catalog.name[]) THEN true
  -- x.f calls f with one argument; on a row, only if f takes a row or any type.
  WHEN pronargs = 0 OR pronargs - pronargdefaults > 1 THEN false
  WHEN proname = ANY ($4::pg_catalog.name[]) OR provariadic <> 0 THEN true
  ELSE (SELECT typtype IN ('c', 'p', 'd') FROM pg_catalog.pg_type t WHERE t.oid = proargtypes[0]) END
