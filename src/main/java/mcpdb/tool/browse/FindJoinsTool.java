package mcpdb.tool.browse;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import mcpdb.connection.DriverProvider;
import mcpdb.connection.LeasedDriver;
import mcpdb.domain.call.Threads;
import mcpdb.domain.catalog.Catalog;
import mcpdb.domain.catalog.CatalogRequest;
import mcpdb.domain.catalog.CatalogRequest.Part;
import mcpdb.domain.catalog.JoinUse;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.text.Texts;
import mcpdb.driver.DocumentDriver;
import mcpdb.driver.SqlDriver;
import mcpdb.schema.join.FromClause;
import mcpdb.schema.join.JoinReply;
import mcpdb.schema.join.JoinSyntax;
import mcpdb.schema.join.Joins;
import mcpdb.schema.join.LookupPipeline;
import mcpdb.tool.Arguments;
import mcpdb.tool.DatabaseScopedTool;
import mcpdb.tool.Parameter;
import mcpdb.tool.Reply;
import mcpdb.tool.TableLookup;

/** {@code find_joins}. */
public final class FindJoinsTool extends DatabaseScopedTool {
  public FindJoinsTool(DriverProvider drivers) {
    super(
        drivers,
        "find_joins",
        "Find joins",
        "How to join tables, as a FROM…JOIN…ON or $lookup that runs, with its evidence and rivals. For one table, its neighbours.",
        Parameter.required("tables", Parameter.Type.STRINGS, ""));
  }

  @Override
  protected Reply run(Arguments arguments, LeasedDriver db) {
    JoinSyntax syntax =
        db.driver() instanceof DocumentDriver
            ? new LookupPipeline()
            : new FromClause(db.driver()::quote, need(db, SqlDriver.class).joinEvidence()::literal);
    CompletableFuture<List<JoinUse>> uses =
        CompletableFuture.supplyAsync(
                () ->
                    db.driver() instanceof SqlDriver sql
                        ? JoinSamples.briefly(db, sql.joinEvidence()::uses)
                        : List.<JoinUse>of(),
                Threads.WORKERS)
            .exceptionally(failure -> List.of());
    Catalog catalog = db.catalog(CatalogRequest.all(Part.COLUMNS, Part.INDEXES, Part.FOREIGN_KEYS));
    List<Table> tables = TableLookup.within(catalog, arguments.strings("tables"), db).all();
    db.lease().await(uses);
    JoinReply reply =
        new Joins(catalog, tables, uses.getNow(List.of()), db.lease()::checkActive)
            .find(JoinSamples.of(db), syntax);
    return report(
        reply.lines(),
        Texts.count(reply.joins(), "join"),
        catalog.notes(),
        "name a second table",
        db);
  }
}
