package mcpdb.engine.sql;

import java.util.function.Supplier;

/**
 * What one SQL engine can tell about its plans, its health, its account and its catalog. The first
 * two are made when they are wanted, since they load much.
 */
public record SqlInsights(
    Supplier<SqlPlanner> planner,
    Supplier<SqlHealth> health,
    AccountReader accounts,
    CatalogCompletion completion) {
  public SqlInsights(
      Supplier<SqlPlanner> planner, Supplier<SqlHealth> health, AccountReader accounts) {
    this(planner, health, accounts, (lease, request, raw) -> raw);
  }
}
