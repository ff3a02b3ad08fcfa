package mcpdb.tool.query;

import mcpdb.connection.DriverProvider;
import mcpdb.connection.LeasedDriver;
import mcpdb.domain.call.Limits;
import mcpdb.driver.SqlDriver;
import mcpdb.format.Results;
import mcpdb.tool.Arguments;
import mcpdb.tool.DatabaseScopedTool;
import mcpdb.tool.Parameter;
import mcpdb.tool.Reply;

/** {@code run_query}. */
public final class RunQueryTool extends DatabaseScopedTool {
  public RunQueryTool(DriverProvider drivers) {
    super(
        drivers,
        "run_query",
        "Run SQL",
        "Run read-only SQL in the engine's dialect. Statements separated by ; share one snapshot. Returns CSV; bare NULL is null.",
        Parameter.required("query", Parameter.Type.STRING, ""),
        Parameter.optional("max_rows", Parameter.Type.INTEGER, "Default 100"));
  }

  @Override
  protected Reply run(Arguments arguments, LeasedDriver db) {
    SqlDriver driver = need(db, SqlDriver.class);
    Results results =
        capped(arguments, "max_rows", Limits.DEFAULT_ROWS, db, "filter, aggregate or page in SQL");
    driver.query(db.lease(), arguments.raw("query"), sinks(results, db));
    return reply(results, db);
  }
}
