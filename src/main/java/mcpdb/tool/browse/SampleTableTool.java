package mcpdb.tool.browse;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import mcpdb.connection.DriverProvider;
import mcpdb.connection.LeasedDriver;
import mcpdb.domain.catalog.CatalogRequest;
import mcpdb.domain.catalog.Column;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.mask.GuardedSink;
import mcpdb.domain.rows.RowSink;
import mcpdb.domain.text.CloseNames;
import mcpdb.domain.text.Texts;
import mcpdb.driver.Family;
import mcpdb.format.Results;
import mcpdb.schema.BriefValues;
import mcpdb.schema.FieldSelection;
import mcpdb.schema.Profiler;
import mcpdb.schema.TableNames;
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
        Parameter.optional("columns", Parameter.Type.STRINGS, ""),
        Parameter.optional("limit", Parameter.Type.INTEGER, "Default 5"),
        Parameter.optional(
            "profile",
            Parameter.Type.BOOLEAN,
            "Instead, per column: null share, distinct count, range, common values, JSON paths"));
  }

  @Override
  protected Reply run(Arguments arguments, LeasedDriver db) {
    boolean profile = arguments.flag("profile");
    String name = arguments.text("table");
    Family family = db.engine().family();
    List<String> wanted = arguments.strings("columns");
    Table found =
        TableLookup.find(
                db,
                List.of(name),
                profile
                    ? Set.of(CatalogRequest.Part.COLUMNS, CatalogRequest.Part.INDEXES)
                    : family == Family.SQL ? Set.of(CatalogRequest.Part.COLUMNS) : Set.of())
            .all()
            .get(0);
    Table table = family == Family.SQL ? narrowed(found, wanted) : found;
    Results results =
        profile
            ? results(db, Integer.MAX_VALUE, "")
            : capped(arguments, "limit", DEFAULT_ROWS, db, "use " + family.queryTools());
    RowSink sink;
    if (profile) {
      Profiler profiler = new Profiler(table, db.lease().masks());
      draw(db, table, wanted, true, profiler);
      sink = results.table(profiler.header(), profiler.rows());
      profiler.notes().forEach(sink::note);
    } else {
      BriefValues brief = new BriefValues(results.next());
      draw(db, table, wanted, false, brief);
      brief.finish(family.queryTools());
      sink = brief;
    }
    List<String> unreadable =
        table.columns().stream()
            .filter(
                column -> column.is(Column.Trait.UNREADABLE) && !column.is(Column.Trait.OMITTED))
            .map(Column::name)
            .toList();
    if (!unreadable.isEmpty()) {
      sink.note("left out, as this account may not read them: " + Texts.some(unreadable, 20));
    }
    if (!table.name().toString().equals(name)) {
      sink.note("from " + table.name().render(db.driver()::quote));
    }
    return reply(results, db);
  }

  private static void draw(
      LeasedDriver db, Table table, List<String> wanted, boolean spread, RowSink into) {
    Family family = db.engine().family();
    FieldSelection selection =
        new FieldSelection(
            into,
            family == Family.SQL ? List.of() : wanted,
            family == Family.KEY_VALUE ? "key" : "_id");
    db.driver().sample(db.lease(), table, spread, GuardedSink.of(selection, db.limits().masks()));
    if (!selection.unseen().isEmpty()) {
      into.note("not in this sample: " + Texts.some(selection.unseen(), 10));
    }
  }

  /** With every column omitted but the wanted ones, if there are any. */
  private static Table narrowed(Table table, List<String> wanted) {
    Set<Column> chosen =
        wanted.stream().map(name -> column(table, name)).collect(Collectors.toSet());
    return wanted.isEmpty()
        ? table
        : table.mapColumns(column -> column.with(Column.Trait.OMITTED, !chosen.contains(column)));
  }

  private static Column column(Table table, String name) {
    Column column =
        table
            .column(name)
            .or(
                () ->
                    TableNames.readings(name).stream()
                        .flatMap(reading -> table.column(reading.name()).stream())
                        .findFirst())
            .orElseThrow(
                () ->
                    ToolException.notFound(
                        table.name()
                            + " has no column "
                            + Texts.brief(name, 100)
                            + ". "
                            + CloseNames.hintOrAll(
                                name, table.columns().stream().map(Column::name).toList())));
    if (column.is(Column.Trait.UNREADABLE)) {
      throw ToolException.invalid(
          "this account may not read "
              + table.name()
              + "."
              + column.name()
              + ". describe_table names the columns that it may.");
    }
    return column;
  }
}
