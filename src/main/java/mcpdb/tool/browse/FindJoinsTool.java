package mcpdb.tool.browse;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import mcpdb.connection.DriverProvider;
import mcpdb.connection.LeasedDriver;
import mcpdb.domain.call.Deferred;
import mcpdb.domain.catalog.Catalog;
import mcpdb.domain.catalog.CatalogRequest;
import mcpdb.domain.catalog.CatalogRequest.Part;
import mcpdb.domain.catalog.JoinUse;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.text.Texts;
import mcpdb.driver.DocumentDriver;
import mcpdb.driver.SqlDriver;
import mcpdb.notes.NoteIndex;
import mcpdb.notes.Notes;
import mcpdb.schema.join.JoinReply;
import mcpdb.schema.join.JoinSyntax;
import mcpdb.schema.join.Joins;
import mcpdb.schema.join.LookupPipeline;
import mcpdb.tool.Arguments;
import mcpdb.tool.DatabaseScopedTool;
import mcpdb.tool.Parameter;
import mcpdb.tool.Reply;
import mcpdb.tool.TableLookup;
import mcpdb.tool.TeamNotes;

/** {@code find_joins}. */
public final class FindJoinsTool extends DatabaseScopedTool {
  private final TeamNotes notes;

  public FindJoinsTool(DriverProvider drivers, TeamNotes notes) {
    super(
        drivers,
        "find_joins",
        "Find joins",
        "How to join tables, as a FROM…JOIN…ON or $lookup that runs, with its evidence and rivals. For one table, its neighbours.",
        Parameter.required("tables", Parameter.Type.STRINGS, ""));
    this.notes = notes;
  }

  @Override
  protected Reply run(Arguments arguments, LeasedDriver db) {
    JoinSyntax syntax =
        db.driver() instanceof DocumentDriver
            ? new LookupPipeline()
            : JoinSamples.fromClause(need(db, SqlDriver.class));
    Deferred<Catalog> read =
        db.deferCatalog(CatalogRequest.all(Part.COLUMNS, Part.INDEXES, Part.FOREIGN_KEYS));
    Deferred<List<JoinUse>> uses =
        new Deferred<>(
            db.lease(),
            lease ->
                db.driver() instanceof SqlDriver sql ? sql.joinEvidence().uses(lease) : List.of());
    db.driver().readAll(db.lease(), List.of(read, uses));
    Catalog catalog = read.get();
    List<Table> tables = TableLookup.within(catalog, arguments.strings("tables"), db).all();
    Notes written = notes.of(db);
    List<JoinUse> known =
        new ArrayList<>(
            written.all().isEmpty()
                ? List.of()
                : new NoteIndex(written, catalog, db.lease().masks()).joins());
    known.addAll(uses.get());
    JoinReply reply =
        new Joins(catalog, tables, known, syntax, db.lease()::checkActive).find(JoinSamples.of(db));
    return report(
        reply.lines(),
        Texts.count(reply.joins(), "join"),
        Stream.concat(catalog.notes().stream(), written.remarks().stream()).toList(),
        "name a second table",
        db);
  }
}
