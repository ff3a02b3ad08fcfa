package mcpdb.engine.sql;

/**
 * Hands out what one SQL engine can tell about its plans, its health, its account and its catalog.
 */
public interface SqlInsights {
  SqlPlanner planner();

  SqlHealth health();

  AccountReader accounts();

  default CatalogCompletion completion() {
    return (lease, request, raw) -> raw;
  }
}
