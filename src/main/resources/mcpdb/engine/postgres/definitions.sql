-- What stands behind each mention, unless it is a plain table or a harmless built-in.
-- A scope is "reader|caller|path": the role that tables are read as, the role that functions run as, and a function's own search path.
-- Objects below 16384 are the server's own. An extension's views, and its functions unless volatile, are taken at their word.
WITH m AS (
  SELECT n - 1 AS mention, e->>0 AS kind, e->>1 AS schema_name, (e->>2)::pg_catalog.name AS name, (e->>4)::pg_catalog.bool AS harmless,
    coalesce(nullif(pg_catalog.split_part(e->>3, '|', 1), '')::pg_catalog.oid, me.oid) AS reader,
    coalesce(nullif(pg_catalog.split_part(e->>3, '|', 2), '')::pg_catalog.oid, me.oid) AS caller,
    coalesce(substring(e->>3 FROM '^[0-9]*[|][0-9]*[|](.*)'), '') AS path
  FROM pg_catalog.json_array_elements({mentions}) WITH ORDINALITY j(e, n), (SELECT pg_catalog.quote_ident(current_user)::pg_catalog.regrole::pg_catalog.oid) me(oid))
SELECT m.mention, d.* FROM m, LATERAL (
  SELECT CASE c.relkind WHEN 'v' THEN 'view' ELSE 'table' END AS kind, s.nspname AS schema_name, c.relname AS name,
    CASE c.relkind
      -- The text leaves out the functions behind operators and casts, which the rule's tree names.
      WHEN 'v' THEN pg_catalog.pg_get_viewdef(c.oid) || coalesce((
        SELECT pg_catalog.string_agg(DISTINCT ' SELECT ' || id[1]::pg_catalog.oid::pg_catalog.regproc || '();', '')
        FROM pg_catalog.pg_rewrite r, pg_catalog.regexp_matches(r.ev_action, ':(?:op)?funcid ([0-9]{5,})', 'g') id WHERE r.ev_class = c.oid), '')
      WHEN 'f' THEN NULL
      ELSE 'SELECT ' || coalesce((SELECT pg_catalog.string_agg(pg_catalog.pg_get_expr(y.polqual, y.polrelid), ', ') FROM pg_catalog.pg_policy y WHERE {policy applies}), '')
    END AS body,
    CASE c.relkind WHEN 'f' THEN 'runs a program on the server' END AS effect,
    {row security} AS is_filtered,
    CASE WHEN c.relkind <> 'v' THEN m.reader WHEN c.reloptions::pg_catalog.text ~* 'security_invoker=(t|on|1|y)' THEN m.caller ELSE c.relowner END
      || '|' || m.caller || '|' || m.path AS scope,
    false AS is_built_in
  FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace s ON s.oid = c.relnamespace
  WHERE m.kind = 'TABLE' AND c.relname = m.name AND c.oid >= 16384 AND {found pg_table_is_visible(c.oid)} AND CASE c.relkind
    WHEN 'v' THEN NOT {of extension c.oid}
    WHEN 'f' THEN EXISTS (SELECT FROM pg_catalog.pg_foreign_table WHERE ftrelid = c.oid AND ftoptions::pg_catalog.text ~ '[{,]"?program=')
    ELSE {row security} END
  UNION ALL
  SELECT CASE p.prokind WHEN 'p' THEN 'procedure' ELSE 'function' END, s.nspname, p.proname,
    CASE WHEN p.prokind = 'a' THEN (SELECT pg_catalog.format('SELECT %s(), %s(), %s(), %s(), %s(), %s()', aggtransfn, aggfinalfn, aggcombinefn, aggmtransfn, aggminvtransfn, aggmfinalfn)
        FROM pg_catalog.pg_aggregate WHERE aggfnoid = p.oid)
      -- A body in the standard's form is kept as a tree, and follows the header in the function's text.
      WHEN l.lanname IN ('sql', 'plpgsql') THEN coalesce(nullif(p.prosrc, ''), substring(pg_catalog.pg_get_functiondef(p.oid) FROM E'\n((?:BEGIN ATOMIC|RETURN |AS [$]).*)'))
        || E'\n;SELECT ' || coalesce(pg_catalog.pg_get_expr(p.proargdefaults, 0), '')
      -- A label does not vouch for compiled code that a user has given another name.
      WHEN l.lanname IN ('c', 'internal') AND p.provolatile <> 'v' THEN 'SELECT ' || pg_catalog.quote_ident(p.prosrc) || '()' END,
    CASE p.provolatile WHEN 'v' THEN 'is marked VOLATILE and its body cannot be read, so it may have effects that a read-only transaction does not stop' END,
    false,
    pg_catalog.repeat(CASE WHEN p.prosecdef THEN p.proowner ELSE m.caller END || '|', 2)
      || coalesce((SELECT setting FROM pg_catalog.unnest(p.proconfig) setting WHERE setting LIKE 'search_path=%'), m.path),
    p.oid < 16384 OR {of extension p.oid}
  FROM pg_catalog.pg_proc p JOIN pg_catalog.pg_namespace s ON s.oid = p.pronamespace JOIN pg_catalog.pg_language l ON l.oid = p.prolang
  WHERE m.kind IN ('CALL', 'ON_VALUE', 'ON_ROW') AND p.proname = m.name AND CASE
    -- Triggers and sampling methods such as SYSTEM cannot be called.
    WHEN p.prorettype IN (2279, 3838, 3310) THEN false
    WHEN m.harmless AND (p.oid < 16384 OR l.lanname IN ('c', 'internal') OR {of extension p.oid}) THEN false
    WHEN p.provolatile <> 'v' AND (p.oid < 16384 OR (l.lanname IN ('c', 'internal') AND p.prosrc = p.proname) OR {of extension p.oid}) THEN false
    WHEN NOT {found pg_function_is_visible(p.oid)} THEN false
    WHEN m.kind = 'CALL' THEN true
    -- x.f calls f with one argument; on a row, only if f takes a row or any type.
    WHEN p.prokind = 'p' OR p.pronargs = 0 OR p.pronargs - p.pronargdefaults > 1 THEN false
    WHEN m.kind = 'ON_VALUE' OR p.provariadic <> 0 THEN true
    ELSE (SELECT typtype IN ('c', 'p', 'd') FROM pg_catalog.pg_type t WHERE t.oid = p.proargtypes[0]) END
  UNION ALL
  SELECT 'operator', '', o.oprname, 'SELECT ' || o.oprcode || '()', NULL, false, m.reader || '|' || m.caller || '|' || m.path, false
  FROM pg_catalog.pg_operator o
  WHERE m.kind = 'OPERATOR' AND o.oid >= 16384 AND pg_catalog.strpos(m.name, o.oprname) > 0 AND NOT {of extension o.oid}
  UNION ALL
  SELECT 'type', s.nspname, t.typname, 'SELECT ' || code, NULL, false, m.reader || '|' || m.caller || '|' || m.path, false
  FROM pg_catalog.pg_type t JOIN pg_catalog.pg_namespace s ON s.oid = t.typnamespace, LATERAL (
    SELECT pg_catalog.pg_get_expr(conbin, 0) FROM pg_catalog.pg_constraint WHERE contypid = t.oid AND conbin IS NOT NULL
    UNION ALL SELECT 'NULL::' || t.typbasetype::pg_catalog.regtype WHERE t.typbasetype >= 16384
    UNION ALL SELECT castfunc::pg_catalog.regproc || '()' FROM pg_catalog.pg_cast WHERE t.oid IN (castsource, casttarget) AND castfunc >= 16384) k(code)
  WHERE m.kind IN ('TYPE', 'CALL') AND t.typname = m.name AND t.oid >= 16384 AND NOT {of extension t.oid}) d
