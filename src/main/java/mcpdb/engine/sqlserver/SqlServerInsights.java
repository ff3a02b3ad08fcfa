package mcpdb.engine.sqlserver;

import mcpdb.engine.sql.AccountReader;
import mcpdb.engine.sql.SqlHealth;
import mcpdb.engine.sql.SqlInsights;
import mcpdb.engine.sql.SqlPlanner;
import mcpdb.engine.sql.SqlReader;

/** SQL Server's plans, health and accounts. */
record SqlServerInsights(SqlReader reader, SqlServerConnector login) implements SqlInsights {
  @Override
  public SqlPlanner planner() {
    return new SqlServerPlanner(reader);
  }

  @Override
  public SqlHealth health() {
    return new SqlServerHealth(reader);
  }

  @Override
  public AccountReader accounts() {
    return new SqlServerAccounts(reader, login);
  }
}
