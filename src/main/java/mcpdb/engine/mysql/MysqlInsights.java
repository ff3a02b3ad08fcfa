package mcpdb.engine.mysql;

import mcpdb.domain.target.ConnectionTarget;
import mcpdb.engine.sql.AccountReader;
import mcpdb.engine.sql.CatalogCompletion;
import mcpdb.engine.sql.SqlHealth;
import mcpdb.engine.sql.SqlInsights;
import mcpdb.engine.sql.SqlPlanner;
import mcpdb.engine.sql.SqlReader;

/** The plans, health and accounts of MySQL and MariaDB. */
record MysqlInsights(SqlReader reader, MysqlDialect dialect, ConnectionTarget target)
    implements SqlInsights {
  @Override
  public SqlPlanner planner() {
    return new MysqlPlanner(reader);
  }

  @Override
  public SqlHealth health() {
    return new MysqlHealth(reader, dialect);
  }

  @Override
  public AccountReader accounts() {
    return new MysqlAccounts(reader, dialect, target);
  }

  @Override
  public CatalogCompletion completion() {
    return new MysqlCatalog(reader);
  }
}
