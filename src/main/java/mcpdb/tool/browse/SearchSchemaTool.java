package mcpdb.tool.browse;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import mcpdb.connection.DriverProvider;
import mcpdb.connection.LeasedDriver;
import mcpdb.domain.catalog.Catalog;
import mcpdb.domain.catalog.CatalogRequest;
import mcpdb.domain.catalog.Gap;
import mcpdb.domain.rows.RowSink;
import mcpdb.domain.text.Texts;
import mcpdb.format.Report;
import mcpdb.format.Results;
import mcpdb.notes.NoteIndex;
import mcpdb.notes.Notes;
import mcpdb.schema.SchemaSearch;
import mcpdb.schema.TableNames;
import mcpdb.tool.Arguments;
import mcpdb.tool.DatabaseScopedTool;
import mcpdb.tool.Parameter;
import mcpdb.tool.Reply;
import mcpdb.tool.TeamNotes;

/** {@code search_schema}. */
public final class SearchSchemaTool extends DatabaseScopedTool {
  private static final int SHOWN = 20;

  private final TeamNotes notes;

  public SearchSchemaTool(DriverProvider drivers, TeamNotes notes) {
    super(
        drivers,
        "search_schema",
        "Search the schema",
        "Start here: finds the tables, columns, routines, team notes and saved queries that match a business term, in any language. Best first.",
        Parameter.required("text", Parameter.Type.STRING, "One or more words"));
    this.notes = notes;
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
    Notes written = notes.of(db);
    NoteHits noted =
        new NoteHits(
            written.all().isEmpty()
                ? NoteIndex.EMPTY
                : new NoteIndex(written, catalog, db.lease().masks()),
            search);
    // One more than is shown lets the reply say that it is cut.
    SchemaSearch.Ranking ranking =
        search.rank(catalog, noted.all(), SHOWN + 1, db.lease()::checkActive);
    List<SchemaSearch.Hit> hits = ranking.best().stream().map(noted::listed).toList();
    int budget = db.limits().maxReplyBytes();
    String texts =
        noted.inFull().isEmpty()
            ? ""
            : Report.render(
                noted.inFull(),
                "from the team's notes",
                "search for one note's heading",
                budget * 2 / 3);
    Results results =
        new Results(
            SHOWN,
            budget - Texts.utf8Length(texts),
            ranking.count() + " match; add a word to narrow them");
    RowSink sink =
        results.table(
            List.of("table", "column", "type", "comment"),
            hits.stream()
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
    written.remarks().forEach(sink::note);
    return Reply.of(
        Stream.concat(
                results.render(db.label()).stream(),
                texts.isEmpty() ? Stream.empty() : Stream.of(texts))
            .toList());
  }
}
