package mcpdb.tool.browse;

import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import mcpdb.connection.DriverProvider;
import mcpdb.connection.LeasedDriver;
import mcpdb.domain.catalog.Catalog;
import mcpdb.domain.catalog.CatalogRequest;
import mcpdb.domain.catalog.Gap;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.mask.Masks;
import mcpdb.domain.text.Texts;
import mcpdb.notes.NoteIndex;
import mcpdb.notes.Notes;
import mcpdb.schema.TableText;
import mcpdb.tool.Arguments;
import mcpdb.tool.DatabaseScopedTool;
import mcpdb.tool.Parameter;
import mcpdb.tool.Reply;
import mcpdb.tool.TableLookup;
import mcpdb.tool.TeamNotes;

/** {@code describe_table}. */
public final class DescribeTableTool extends DatabaseScopedTool {
  private final TeamNotes notes;

  public DescribeTableTool(DriverProvider drivers, TeamNotes notes) {
    super(
        drivers,
        "describe_table",
        "Describe tables",
        "Columns, keys, indexes, triggers and policies of tables; a function's or procedure's source; fields of collections and indices; type, TTL and size of Redis keys.",
        Parameter.required("tables", Parameter.Type.STRINGS, ""));
    this.notes = notes;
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
    Notes written = notes.of(db);
    NoteIndex index = index(written, catalog, db);
    TableText text = new TableText(db.driver()::quote);
    Stream.concat(
            tables.stream()
                .map(
                    table ->
                        Stream.concat(
                                text.describe(table, catalog.foreignKeys()).stream(),
                                index.describe(table).stream())
                            .toList()),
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
                gaps,
                written.remarks())
            .flatMap(List::stream)
            .toList(),
        "describe fewer at a time, or find columns with search_schema",
        db);
  }

  private static NoteIndex index(Notes written, Catalog described, LeasedDriver db) {
    NoteIndex index = new NoteIndex(written, described, db.lease().masks());
    if (!index.needsAllTables()) {
      return index;
    }
    Set<TableName> known = described.tables().stream().map(Table::name).collect(toSet());
    List<Table> all =
        Stream.concat(
                described.tables().stream(),
                db.catalog(CatalogRequest.all()).tables().stream()
                    .filter(table -> !known.contains(table.name())))
            .toList();
    return new NoteIndex(
        written,
        new Catalog(described.defaultSchema(), all, List.of(), List.of()),
        db.lease().masks());
  }
}
