package mcpdb.engine.postgres;

import mcpdb.domain.catalog.Table;
import mcpdb.engine.sql.SqlDialect;
import mcpdb.engine.sql.SqlResources;
import mcpdb.validation.sql.SqlSyntax;

/** PostgreSQL's SQL. */
final class PostgresDialect implements SqlDialect {
  static final SqlResources RESOURCES = new SqlResources(PostgresDialect.class, "");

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
