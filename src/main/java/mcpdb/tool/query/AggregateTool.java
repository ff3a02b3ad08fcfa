package mcpdb.tool.query;

import mcpdb.connection.DriverProvider;
import mcpdb.connection.LeasedDriver;
import mcpdb.domain.call.Limits;
import mcpdb.driver.DocumentDriver;
import mcpdb.format.Results;
import mcpdb.tool.Arguments;
import mcpdb.tool.DatabaseScopedTool;
import mcpdb.tool.Parameter;
import mcpdb.tool.Reply;

/** {@code aggregate}. */
public final class AggregateTool extends DatabaseScopedTool {
  public AggregateTool(DriverProvider drivers) {
    super(
        drivers,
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
    Results results = capped(arguments, "limit", Limits.DEFAULT_ROWS, db, "page with $skip");
    driver.aggregate(
        db.lease(),
        arguments.text("collection"),
        arguments.raw("pipeline"),
        sinks(results, db).get());
    return reply(results, db);
  }
}
