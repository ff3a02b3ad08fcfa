package mcpdb.tool.query;

import mcpdb.connection.DriverProvider;
import mcpdb.connection.LeasedDriver;
import mcpdb.driver.SearchDriver;
import mcpdb.format.Results;
import mcpdb.tool.Arguments;
import mcpdb.tool.DatabaseScopedTool;
import mcpdb.tool.Parameter;
import mcpdb.tool.Reply;

/** {@code search}. */
public final class SearchTool extends DatabaseScopedTool {
  public SearchTool(DriverProvider drivers) {
    super(
        drivers,
        "search",
        "Search an index",
        "Elasticsearch or OpenSearch search: total, hits and aggregations.",
        Parameter.required("index", Parameter.Type.STRING, "Index, alias, data stream or pattern"),
        Parameter.optional(
            "body", Parameter.Type.OBJECT, "Query DSL: query, aggs, sort, size, _source…"));
  }

  @Override
  protected Reply run(Arguments arguments, LeasedDriver db) {
    SearchDriver driver = need(db, SearchDriver.class);
    int ceiling = db.limits().maxRows();
    Results results =
        results(
            db, ceiling, "raise size (up to " + ceiling + "), or page with from or search_after");
    driver.search(db.lease(), arguments.text("index"), arguments.raw("body"), sinks(results, db));
    return reply(results, db);
  }
}
