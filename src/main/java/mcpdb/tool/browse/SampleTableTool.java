package mcpdb.tool.browse;

import java.util.List;
import java.util.Set;
import mcpdb.connection.DriverProvider;
import mcpdb.connection.LeasedDriver;
import mcpdb.domain.catalog.CatalogRequest;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.mask.GuardedSink;
import mcpdb.domain.rows.RowSink;
import mcpdb.format.Results;
import mcpdb.schema.Profiler;
import mcpdb.tool.Arguments;
import mcpdb.tool.DatabaseScopedTool;
import mcpdb.tool.Parameter;
import mcpdb.tool.Reply;
import mcpdb.tool.TableLookup;

/** {@code sample_table}. */
public final class SampleTableTool extends DatabaseScopedTool {
  private static final int DEFAULT_ROWS = 5;

  public SampleTableTool(DriverProvider drivers) {
    super(
        drivers,
        "sample_table",
        "Sample a table",
        "A few rows of a table, collection, index or key.",
        Parameter.required("table", Parameter.Type.STRING, ""),
        Parameter.optional("limit", Parameter.Type.INTEGER, "Default 5"),
        Parameter.optional(
            "profile",
            Parameter.Type.BOOLEAN,
            "Instead, per column: null share, distinct count, range, common values"));
  }

  @Override
  protected Reply run(Arguments arguments, LeasedDriver db) {
    boolean profile = arguments.flag("profile");
    String name = arguments.text("table");
    Table table =
        TableLookup.find(
                db,
                List.of(name),
                profile
                    ? Set.of(CatalogRequest.Part.COLUMNS, CatalogRequest.Part.INDEXES)
                    : Set.of())
            .all()
            .get(0);
    Results results =
        profile
            ? results(db, Integer.MAX_VALUE, "")
            : capped(
                arguments, "limit", DEFAULT_ROWS, db, "use " + db.engine().family().queryTools());
    RowSink sink;
    if (profile) {
      Profiler profiler = new Profiler(table);
      db.driver().sample(db.lease(), table, true, GuardedSink.of(profiler, db.limits().masks()));
      sink = results.table(Profiler.HEADER, profiler.rows());
      profiler.notes().forEach(sink::note);
    } else {
      sink = sinks(results, db).get();
      db.driver().sample(db.lease(), table, false, sink);
    }
    if (!table.name().toString().equals(name)) {
      sink.note("from " + table.name().render(db.driver()::quote));
    }
    return reply(results, db);
  }
}
