package mcpdb.tool.query;

import mcpdb.connection.DriverProvider;
import mcpdb.connection.LeasedDriver;
import mcpdb.driver.DocumentDriver;
import mcpdb.tool.Arguments;
import mcpdb.tool.Parameter;
import mcpdb.tool.Reply;

/** {@code aggregate}. */
public final class AggregateTool extends SavingTool {

  public AggregateTool(DriverProvider drivers, Exports exports) {
    super(
        drivers,
        exports,
        "aggregate",
        "Aggregate documents",
        "MongoDB aggregation pipeline; also for counts ($count) and distinct values ($group).",
        Parameter.required("collection", Parameter.Type.STRING, ""),
        Parameter.required("pipeline", Parameter.Type.OBJECTS, ""),
        Parameter.optional("limit", Parameter.Type.INTEGER, "Default 100"));
  }

  @Override
  protected Reply run(Arguments arguments, LeasedDriver db) {
    DocumentDriver driver = need(db, DocumentDriver.class);
    return answer(
        arguments,
        db,
        "limit",
        "page with $skip",
        (lease, sinks) ->
            driver.aggregate(
                lease, arguments.text("collection"), arguments.raw("pipeline"), sinks.get()));
  }
}
