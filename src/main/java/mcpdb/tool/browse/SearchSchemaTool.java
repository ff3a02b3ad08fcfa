package mcpdb.tool.browse;

import java.util.List;
import java.util.Set;
import mcpdb.connection.DriverProvider;
import mcpdb.connection.LeasedDriver;
import mcpdb.domain.catalog.Catalog;
import mcpdb.domain.catalog.CatalogRequest;
import mcpdb.domain.catalog.Gap;
import mcpdb.domain.rows.RowSink;
import mcpdb.domain.text.Texts;
import mcpdb.format.Results;
import mcpdb.schema.SchemaSearch;
import mcpdb.schema.TableNames;
import mcpdb.tool.Arguments;
import mcpdb.tool.DatabaseScopedTool;
import mcpdb.tool.Parameter;
import mcpdb.tool.Reply;

/** {@code search_schema}. */
public final class SearchSchemaTool extends DatabaseScopedTool {
  private static final int SHOWN = 20;

  public SearchSchemaTool(DriverProvider drivers) {
    super(
        drivers,
        "search_schema",
        "Search the schema",
        "Start here: finds tables, columns and routines whose name, comment or enum label matches a business term, in any language. Best first.",
        Parameter.required("text", Parameter.Type.STRING, "One or more words"));
  }

  @Override
  protected Reply run(Arguments arguments, LeasedDriver db) {
    SchemaSearch search = new SchemaSearch(arguments.text("text"));
    Catalog catalog =
        VisibleCatalog.of(
            db.catalog(
                new CatalogRequest(
                    Set.of(CatalogRequest.Part.COLUMNS, CatalogRequest.Part.OBJECTS),
                    Set.of(),
                    "",
                    search.fragments())),
            db);
    // One more than is shown lets the reply say that it is cut.
    SchemaSearch.Ranking ranking = search.rank(catalog, SHOWN + 1, db.lease()::checkActive);
    Results results = results(db, SHOWN, ranking.count() + " match; add a word to narrow them");
    RowSink sink =
        results.table(
            List.of("table", "column", "type", "comment"),
            ranking.best().stream()
                .map(
                    hit ->
                        List.of(
                            TableNames.listed(hit.table(), db.driver()::quote),
                            hit.column(),
                            Texts.brief(hit.type(), hit.column().isEmpty() ? 120 : 60),
                            Texts.brief(
                                hit.labels().isEmpty()
                                    ? hit.comment()
                                    : "has the value "
                                        + Texts.some(
                                            hit.labels().stream()
                                                .map(label -> "'" + label + "'")
                                                .toList(),
                                            3)
                                        + Texts.part("; ", hit.comment()),
                                120))));
    if (ranking.best().isEmpty()) {
      sink.note("no name or comment matches; try a synonym, another language or list_tables");
      catalog.gaps().stream()
          .filter(gap -> gap.covers("function"))
          .map(Gap::note)
          .forEach(sink::note);
    }
    catalog.notes().forEach(sink::note);
    return reply(results, db);
  }
}
