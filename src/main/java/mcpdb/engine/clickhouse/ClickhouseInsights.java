package mcpdb.engine.clickhouse;

import mcpdb.domain.target.ConnectionTarget;
import mcpdb.engine.sql.AccountReader;
import mcpdb.engine.sql.SqlHealth;
import mcpdb.engine.sql.SqlInsights;
import mcpdb.engine.sql.SqlPlanner;
import mcpdb.engine.sql.SqlReader;
import mcpdb.validation.sql.SqlSyntax;

/** ClickHouse's plans, health and accounts. */
record ClickhouseInsights(SqlReader reader, SqlSyntax syntax, ConnectionTarget target)
    implements SqlInsights {
  @Override
  public SqlPlanner planner() {
    return new ClickhousePlanner(reader);
  }

  @Override
  public SqlHealth health() {
    return new ClickhouseHealth(reader, syntax, target);
  }

  @Override
  public AccountReader accounts() {
    return new ClickhouseAccounts(reader, syntax, target);
  }
}
