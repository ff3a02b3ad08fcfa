package mcpdb.tool.browse;

import java.util.List;
import java.util.Set;
import mcpdb.connection.DriverProvider;
import mcpdb.connection.LeasedDriver;
import mcpdb.domain.catalog.Catalog;
import mcpdb.domain.catalog.CatalogRequest;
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
        "Start here: finds tables and columns whose name or comment matches a business term, in any language. Best first.",
        Parameter.required("text", Parameter.Type.STRING, "One or more words"));
  }

  @Override
  protected Reply run(Arguments arguments, LeasedDriver db) {
    SchemaSearch search = new SchemaSearch(arguments.text("text"));
    Catalog catalog =
        db.catalog(
            new CatalogRequest(
                Set.of(CatalogRequest.Part.COLUMNS), Set.of(), "", search.fragments()));
    List<SchemaSearch.Hit> hits = search.rank(catalog.tables());
    Results results = results(db, SHOWN, hits.size() + " match; add a word to narrow them");
    RowSink sink =
        results.table(
            List.of("table", "column", "type", "comment"),
            hits.stream()
                .map(
                    hit -> {
                      String table = TableNames.listed(hit.table().name(), db.driver()::quote);
                      return hit.column()
                          .map(
                              column ->
                                  List.of(
                                      table,
                                      column.name(),
                                      Texts.brief(column.type(), 60),
                                      Texts.brief(column.comment(), 120)))
                          .orElseGet(
                              () ->
                                  List.of(
                                      table,
                                      "",
                                      hit.table().kind(),
                                      Texts.brief(hit.table().comment(), 120)));
                    }));
    if (hits.isEmpty()) {
      sink.note("no name or comment matches; try a synonym, another language or list_tables");
    }
    catalog.notes().forEach(sink::note);
    return reply(results, db);
  }
}
