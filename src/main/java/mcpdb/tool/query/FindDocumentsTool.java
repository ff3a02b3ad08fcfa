package mcpdb.tool.query;

import mcpdb.connection.DriverProvider;
import mcpdb.connection.LeasedDriver;
import mcpdb.driver.DocumentDriver;
import mcpdb.tool.Arguments;
import mcpdb.tool.Parameter;
import mcpdb.tool.Reply;

/** {@code find_documents}. */
public final class FindDocumentsTool extends SavingTool {

  public FindDocumentsTool(DriverProvider drivers, Exports exports) {
    super(
        drivers,
        exports,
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
    DocumentDriver.Find find =
        new DocumentDriver.Find(
            arguments.text("collection"),
            arguments.raw("filter"),
            arguments.raw("projection"),
            arguments.raw("sort"),
            arguments.number("skip", 0, 0));
    return answer(
        arguments,
        db,
        "limit",
        "page with skip",
        (lease, sinks) -> driver.find(lease, find, sinks.get()));
  }
}
