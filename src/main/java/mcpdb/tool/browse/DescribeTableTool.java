package mcpdb.tool.browse;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import mcpdb.connection.DriverProvider;
import mcpdb.connection.LeasedDriver;
import mcpdb.domain.catalog.CatalogRequest;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.mask.Masks;
import mcpdb.schema.TableText;
import mcpdb.tool.Arguments;
import mcpdb.tool.DatabaseScopedTool;
import mcpdb.tool.Parameter;
import mcpdb.tool.Reply;
import mcpdb.tool.TableLookup;

/** {@code describe_table}. */
public final class DescribeTableTool extends DatabaseScopedTool {
  public DescribeTableTool(DriverProvider drivers) {
    super(
        drivers,
        "describe_table",
        "Describe tables",
        "Columns, keys, indexes and foreign keys of tables; fields of collections and indices; type, TTL and size of Redis keys.",
        Parameter.required("tables", Parameter.Type.STRINGS, ""));
  }

  @Override
  protected Reply run(Arguments arguments, LeasedDriver db) {
    TableLookup.Found found =
        TableLookup.find(db, arguments.strings("tables"), CatalogRequest.EVERYTHING);
    List<Table> tables =
        (found.tables().isEmpty() ? found.all() : found.tables()).stream().distinct().toList();
    List<String> lines = new ArrayList<>();
    found.problems().forEach(problem -> lines.add("Not found: " + problem));
    TableText text = new TableText(db.driver()::quote);
    for (Table table : tables) {
      if (!lines.isEmpty()) {
        lines.add("");
      }
      lines.addAll(text.describe(table, found.catalog().foreignKeys()));
    }
    List<String> masked =
        tables.stream()
            .flatMap(
                table ->
                    table.columns().stream()
                        .filter(
                            column ->
                                db.lease()
                                    .masks()
                                    .masks(found.catalog().qualified(table.name()), column.name()))
                        .map(column -> table.name() + "." + column.name()))
            .toList();
    return report(
        lines,
        tables.size() + " described",
        Stream.concat(
                masked.isEmpty() ? Stream.empty() : Stream.of(Masks.note(masked)),
                found.catalog().notes().stream())
            .toList(),
        "describe fewer at a time, or find columns with search_schema",
        db);
  }
}
