package mcpdb.engine.sqlite;

import mcpdb.domain.target.ConnectionTarget;
import mcpdb.engine.sql.AccountReader;
import mcpdb.engine.sql.CatalogCompletion;
import mcpdb.engine.sql.SqlHealth;
import mcpdb.engine.sql.SqlInsights;
import mcpdb.engine.sql.SqlPlanner;
import mcpdb.engine.sql.SqlReader;

/** SQLite's plans and health. It has no server, so most topics do not exist. */
record SqliteInsights(SqlReader reader, ConnectionTarget target) implements SqlInsights {
  @Override
  public SqlPlanner planner() {
    return new SqlitePlanner(reader);
  }

  @Override
  public SqlHealth health() {
    return new SqliteHealth(reader);
  }

  @Override
  public AccountReader accounts() {
    return new SqliteAccounts(target);
  }

  @Override
  public CatalogCompletion completion() {
    return (lease, request, raw) -> SqliteCatalog.complete(reader, lease, request, raw);
  }
}
