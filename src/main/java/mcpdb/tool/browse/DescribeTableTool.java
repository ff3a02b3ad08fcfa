package mcpdb.tool.browse;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import mcpdb.connection.DriverProvider;
import mcpdb.connection.LeasedDriver;
import mcpdb.domain.catalog.Catalog;
import mcpdb.domain.catalog.CatalogRequest;
import mcpdb.domain.catalog.Gap;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.mask.Masks;
import mcpdb.domain.text.Texts;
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
        "Columns, keys, indexes, triggers and policies of tables; a function's or procedure's source; fields of collections and indices; type, TTL and size of Redis keys.",
        Parameter.required("tables", Parameter.Type.STRINGS, ""));
  }

  @Override
  protected Reply run(Arguments arguments, LeasedDriver db) {
    TableLookup.Found found =
        TableLookup.find(db, arguments.strings("tables"), CatalogRequest.EVERYTHING);
    Catalog catalog =
        VisibleCatalog.of(
            new Catalog(
                found.catalog().defaultSchema(),
                found.tables().stream().distinct().toList(),
                found.catalog().foreignKeys(),
                found.catalog().notes(),
                found.catalog().objects(),
                found.catalog().gaps()),
            db);
    List<Table> tables = catalog.tables();
    // A name that was not found may be that of a routine which the account cannot see.
    List<String> gaps =
        catalog.gaps().stream()
            .filter(
                gap ->
                    !gap.right().isEmpty()
                        && ((gap.covers("trigger") || gap.covers("policy"))
                            ? tables.stream().anyMatch(table -> !table.isView())
                            : gap.covers("function") && !found.problems().isEmpty()))
            .map(Gap::note)
            .toList();
    if (tables.isEmpty() && catalog.objects().isEmpty()) {
      throw found.problems().isEmpty()
          ? Masks.absent(String.join(", ", arguments.strings("tables")))
          : ToolException.notFound(
              String.join("\n", found.problems()) + Texts.part("\n", String.join("\n", gaps)));
    }
    List<String> lines = new ArrayList<>();
    found.problems().forEach(problem -> lines.add("Not found: " + problem));
    TableText text = new TableText(db.driver()::quote);
    Stream.concat(
            tables.stream().map(table -> text.describe(table, catalog.foreignKeys())),
            catalog.objects().stream().map(text::describe))
        .forEach(
            block -> {
              db.lease().checkActive();
              if (!lines.isEmpty()) {
                lines.add("");
              }
              lines.addAll(block);
            });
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
        (tables.size() + catalog.objects().size()) + " described",
        Stream.of(
                masked.isEmpty() ? List.<String>of() : List.of(Masks.note(masked)),
                catalog.notes(),
                gaps)
            .flatMap(List::stream)
            .toList(),
        "describe fewer at a time, or find columns with search_schema",
        db);
  }
}
