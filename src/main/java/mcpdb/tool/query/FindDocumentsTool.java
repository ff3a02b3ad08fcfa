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

/** {@code find_documents}. */
public final class FindDocumentsTool extends DatabaseScopedTool {
  public FindDocumentsTool(DriverProvider drivers) {
    super(
        drivers,
        "find_documents",
        "Find documents",
        "MongoDB find. Extended JSON both ways, as {\"$oid\":…} and {\"$date\":…}.",
        Parameter.required("collection", Parameter.Type.STRING, ""),
        Parameter.optional("filter", Parameter.Type.OBJECT, ""),
        Parameter.optional("projection", Parameter.Type.OBJECT, ""),
        Parameter.optional("sort", Parameter.Type.OBJECT, ""),
        Parameter.optional("limit", Parameter.Type.INTEGER, "Default 100"),
        Parameter.optional("skip", Parameter.Type.INTEGER, ""));
  }

  @Override
  protected Reply run(Arguments arguments, LeasedDriver db) {
    DocumentDriver driver = need(db, DocumentDriver.class);
    Results results = capped(arguments, "limit", Limits.DEFAULT_ROWS, db, "page with skip");
    driver.find(
        db.lease(),
        new DocumentDriver.Find(
            arguments.text("collection"),
            arguments.raw("filter"),
            arguments.raw("projection"),
            arguments.raw("sort"),
            arguments.number("skip", 0, 0)),
        sinks(results, db).get());
    return reply(results, db);
  }
}
