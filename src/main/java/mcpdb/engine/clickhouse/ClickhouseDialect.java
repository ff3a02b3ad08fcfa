package mcpdb.engine.clickhouse;

import mcpdb.engine.sql.SqlDialect;
import mcpdb.engine.sql.SqlResources;
import mcpdb.validation.sql.SqlStatement;
import mcpdb.validation.sql.SqlSyntax;

/** ClickHouse's SQL. */
record ClickhouseDialect(SqlSyntax syntax) implements SqlDialect {
  static final SqlResources RESOURCES = new SqlResources(ClickhouseDialect.class, "");

  @Override
  public SqlResources resources() {
    return RESOURCES;
  }

  @Override
  public String withLimit(SqlStatement statement, int rows) {
    return HttpQuery.withLimit(statement, rows);
  }
}
