package mcpdb.tool.browse;

import java.util.List;
import java.util.Set;
import mcpdb.connection.DriverProvider;
import mcpdb.connection.Lease;
import mcpdb.domain.CatalogRequest;
import mcpdb.domain.RowSink;
import mcpdb.domain.Table;
import mcpdb.format.Results;
import mcpdb.schema.Profiler;
import mcpdb.tool.Arguments;
import mcpdb.tool.DatabaseScopedTool;
import mcpdb.tool.Parameter;
import mcpdb.tool.Reply;
import mcpdb.tool.TableLookup;
import mcpdb.tool.ToolSpec;

/** {@code sample_table}. */
public final class SampleTableTool extends DatabaseScopedTool {
  private static final int DEFAULT_ROWS = 5;

  public SampleTableTool(DriverProvider drivers) {
    super(
        drivers,
        new ToolSpec(
            "sample_table",
            "Sample a table",
            "A few rows of a table, collection, index or key.",
            Parameter.required("table", Parameter.Type.STRING, ""),
            Parameter.optional("limit", Parameter.Type.INTEGER, "Default 5"),
            Parameter.optional(
                "profile",
                Parameter.Type.BOOLEAN,
                "Instead, per column: null share, distinct count, range, common values")));
  }

  @Override
  protected Reply run(Arguments arguments, Lease lease) {
    boolean profile = arguments.flag("profile");
    String name = arguments.text("table");
    Table table =
        TableLookup.find(
                lease,
                List.of(name),
                profile
                    ? Set.of(CatalogRequest.Part.COLUMNS, CatalogRequest.Part.INDEXES)
                    : Set.of())
            .all()
            .get(0);
    Results results =
        profile
            ? results(lease, Integer.MAX_VALUE, "")
            : capped(
                arguments,
                "limit",
                DEFAULT_ROWS,
                lease,
                "use " + lease.engine().family().queryTools());
    RowSink sink;
    if (profile) {
      Profiler profiler = new Profiler(table);
      lease.driver().sample(lease.call(), table, true, profiler);
      sink = results.table(Profiler.HEADER, profiler.rows());
      profiler.notes().forEach(sink::note);
    } else {
      sink = results.next();
      lease.driver().sample(lease.call(), table, false, sink);
    }
    if (!table.name().toString().equals(name)) {
      sink.note("from " + table.name().render(lease.driver()::quote));
    }
    return reply(results, lease);
  }
}
