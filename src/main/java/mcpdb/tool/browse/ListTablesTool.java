package mcpdb.tool.browse;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import mcpdb.connection.DriverProvider;
import mcpdb.connection.LeasedDriver;
import mcpdb.domain.catalog.Catalog;
import mcpdb.domain.catalog.CatalogRequest;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.rows.RowSink;
import mcpdb.domain.text.Texts;
import mcpdb.driver.Family;
import mcpdb.format.Results;
import mcpdb.schema.SchemaMap;
import mcpdb.schema.TableNames;
import mcpdb.tool.Arguments;
import mcpdb.tool.DatabaseScopedTool;
import mcpdb.tool.Parameter;
import mcpdb.tool.Reply;

/** {@code list_tables}. */
public final class ListTablesTool extends DatabaseScopedTool {
  private static final int PAGE = 200;

  public ListTablesTool(DriverProvider drivers) {
    super(
        drivers,
        "list_tables",
        "List tables",
        "Tables, views, collections, indices or Redis key groups, with estimated rows and comments.",
        Parameter.optional("pattern", Parameter.Type.STRING, "Glob, as order*"),
        Parameter.optional("offset", Parameter.Type.INTEGER, ""));
  }

  @Override
  protected Reply run(Arguments arguments, LeasedDriver db) {
    String pattern = arguments.text("pattern");
    int offset = arguments.number("offset", 0, 0);
    // The map needs the keys, and a second read for them would cost a round trip.
    boolean keyed = offset == 0 && db.engine().family() == Family.SQL;
    Catalog catalog =
        db.catalog(
            new CatalogRequest(
                keyed ? Set.of(CatalogRequest.Part.FOREIGN_KEYS) : Set.of(),
                Set.of(),
                pattern,
                List.of()));
    // A key-value store has matched its keys already, and the names of their groups need not match.
    List<Table> tables =
        db.engine().family() == Family.KEY_VALUE
            ? catalog.tables()
            : TableNames.filter(catalog, pattern);
    int page = Math.min(PAGE, db.limits().maxRows());
    String map =
        offset > 0 || tables.size() <= page
            ? ""
            : String.join("\n", SchemaMap.lines(tables, catalog, db.driver()::quote));
    // A small reply has better uses for its bytes.
    map = Texts.utf8Length(map) > db.limits().maxReplyBytes() / 3 ? "" : map;
    db.lease().checkActive();
    Results results =
        new Results(
            page,
            db.limits().maxReplyBytes() - Texts.utf8Length(map),
            "pass offset " + ((long) offset + page) + " or a pattern, or use search_schema");
    RowSink sink =
        results.table(
            List.of("name", "kind", "rows", "comment"),
            tables.stream()
                .skip(offset)
                .map(
                    table ->
                        List.of(
                            TableNames.listed(table.name(), db.driver()::quote),
                            table.kind(),
                            table.estimatedRows() < 0 ? "?" : String.valueOf(table.estimatedRows()),
                            Texts.brief(table.comment(), 120))));
    if (offset > 0 || tables.size() > sink.maxRows()) {
      sink.note(tables.size() + " in all");
    }
    if (tables.isEmpty() && !pattern.isEmpty() && !pattern.contains("*")) {
      sink.note("pattern is a glob over the whole name: try *" + pattern.replace("%", "") + "*");
    }
    catalog.notes().forEach(sink::note);
    return Reply.of(
        Stream.concat(
                Stream.of(map).filter(text -> !text.isEmpty()), results.render(db.label()).stream())
            .toList());
  }
}
