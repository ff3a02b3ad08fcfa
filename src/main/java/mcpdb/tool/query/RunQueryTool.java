package mcpdb.tool.query;

import mcpdb.connection.DriverProvider;
import mcpdb.connection.LeasedDriver;
import mcpdb.driver.SqlDriver;
import mcpdb.tool.Arguments;
import mcpdb.tool.Parameter;
import mcpdb.tool.Reply;

/** {@code run_query}. */
public final class RunQueryTool extends SavingTool {

  public RunQueryTool(DriverProvider drivers, Exports exports) {
    super(
        drivers,
        exports,
        "run_query",
        "Run SQL",
        "Run read-only SQL in the engine's dialect. Statements separated by ; share one snapshot. Returns CSV; bare NULL is null.",
        Parameter.required("query", Parameter.Type.STRING, ""),
        Parameter.optional("max_rows", Parameter.Type.INTEGER, "Default 100"));
  }

  @Override
  protected Reply run(Arguments arguments, LeasedDriver db) {
    SqlDriver driver = need(db, SqlDriver.class);
    return answer(
        arguments,
        db,
        "max_rows",
        "filter, aggregate or page in SQL",
        (lease, sinks) -> driver.query(lease, arguments.raw("query"), sinks));
  }
}
