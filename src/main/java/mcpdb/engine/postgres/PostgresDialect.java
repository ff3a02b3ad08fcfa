package mcpdb.engine.postgres;

import mcpdb.domain.catalog.Table;
import mcpdb.engine.sql.Definitions;
import mcpdb.engine.sql.SqlDialect;
import mcpdb.engine.sql.SqlResources;
import mcpdb.validation.sql.SqlSyntax;

/** PostgreSQL's SQL. */
final class PostgresDialect implements SqlDialect {
  static final SqlResources RESOURCES =
      new SqlResources(PostgresDialect.class, "", PostgresDialect::expand);

  /** Fills in the conditions that several statements, or several parts of one, share. */
  private static String expand(String sql) {
    return sql.replace(
            "{row security}", new SqlResources(PostgresDialect.class, "").get("row_security"))
        .replace(
            "{policy applies}",
            "y.polrelid = c.oid AND y.polcmd IN ('r', '*') AND EXISTS (SELECT FROM pg_catalog.unnest(y.polroles) r WHERE CASE r WHEN 0 THEN true ELSE pg_catalog.pg_has_role(m.reader, r, 'USAGE') END)")
        .replaceAll(
            "\\{found ([^}]+)}",
            "CASE m.schema_name WHEN '' THEN pg_catalog.$1 OR pg_catalog.strpos(m.path, s.nspname) > 0 OR m.path LIKE '%\\$user%' ELSE s.nspname = m.schema_name::pg_catalog.name END")
        .replaceAll(
            "\\{of extension (\\w+)\\.oid}",
            "EXISTS (SELECT FROM pg_catalog.pg_depend WHERE classid = $1.tableoid AND objid = $1.oid AND deptype = 'e')");
  }

  @Override
  public Definitions definitions() {
    return new PostgresDefinitions();
  }

  @Override
  public SqlSyntax syntax() {
    return PostgresSyntax.SYNTAX;
  }

  @Override
  public SqlResources resources() {
    return RESOURCES;
  }

  @Override
  public String sample(Table table, int rows, boolean spread) {
    // Aims a little short of the limit, which would otherwise cut off the table's last pages.
    boolean byPages =
        spread
            && !table.kind().equals("view")
            && !table.kind().startsWith("foreign")
            && table.estimatedRows() > 2L * rows;
    String pages =
        byPages ? " TABLESAMPLE SYSTEM (" + 90.0 * rows / table.estimatedRows() + ")" : "";
    return "SELECT * FROM " + table.name().render(syntax()::quote) + pages + " LIMIT " + rows;
  }
}
