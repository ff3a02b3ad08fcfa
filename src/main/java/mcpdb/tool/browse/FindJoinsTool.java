package mcpdb.tool.browse;

import java.util.List;
import mcpdb.connection.DriverProvider;
import mcpdb.connection.LeasedDriver;
import mcpdb.domain.catalog.Catalog;
import mcpdb.domain.catalog.CatalogRequest;
import mcpdb.domain.catalog.CatalogRequest.Part;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.text.Texts;
import mcpdb.driver.SqlDriver;
import mcpdb.schema.JoinFinder;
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
        "The shortest way to join SQL tables, as a FROM…JOIN…ON that runs; infers undeclared keys. For one table, its neighbours.",
        Parameter.required("tables", Parameter.Type.STRINGS, ""));
  }

  @Override
  protected Reply run(Arguments arguments, LeasedDriver db) {
    SqlDriver driver = need(db, SqlDriver.class);
    Catalog catalog = db.catalog(CatalogRequest.all(Part.COLUMNS, Part.INDEXES, Part.FOREIGN_KEYS));
    List<TableName> tables =
        TableLookup.within(catalog, arguments.strings("tables"), db).all().stream()
            .map(Table::name)
            .toList();
    JoinFinder.Answer answer = new JoinFinder(catalog, driver::quote).find(tables);
    return report(
        answer.lines(),
        Texts.count(answer.joins(), "join"),
        catalog.notes(),
        "name a second table",
        db);
  }
}
