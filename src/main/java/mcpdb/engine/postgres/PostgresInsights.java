package mcpdb.engine.postgres;

import mcpdb.domain.target.ConnectionTarget;
import mcpdb.engine.sql.AccountReader;
import mcpdb.engine.sql.SqlHealth;
import mcpdb.engine.sql.SqlInsights;
import mcpdb.engine.sql.SqlPlanner;
import mcpdb.engine.sql.SqlReader;
import mcpdb.validation.sql.SqlSyntax;

/** PostgreSQL's plans, health and accounts. */
record PostgresInsights(SqlReader reader, SqlSyntax syntax, ConnectionTarget target)
    implements SqlInsights {
  @Override
  public SqlPlanner planner() {
    return new PostgresPlanner(reader);
  }

  @Override
  public SqlHealth health() {
    return new PostgresHealth(reader, syntax);
  }

  @Override
  public AccountReader accounts() {
    return new PostgresAccounts(reader, syntax, target);
  }
}
