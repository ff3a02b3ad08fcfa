package mcpdb.tool;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import mcpdb.connection.LeasedDriver;
import mcpdb.domain.catalog.Catalog;
import mcpdb.domain.catalog.CatalogRequest;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.error.UnknownNameException;
import mcpdb.domain.text.CloseNames;
import mcpdb.driver.SqlDriver;

/** Finds the real names that an engine's "unknown name" was probably about. */
final class NameHints {
  private NameHints() {}

  /** Empty if there is nothing to add. {@code sql} is the failed text, on SQL engines. */
  static String hint(UnknownNameException failure, LeasedDriver db, String sql) {
    try {
      return switch (failure.subject()) {
        case TABLE -> tables(failure.name(), db.catalog(CatalogRequest.NAMES), db);
        case COLUMN ->
            db.driver() instanceof SqlDriver driver
                ? columns(failure.name(), driver.namesIn(sql), sql, db)
                : "";
        case DATABASE -> "";
      };
    } catch (UnknownNameException e) {
      // The database itself is missing, which some engines learn only from a listing.
      throw e;
    } catch (ToolException e) {
      // The first failure is the one to report.
      return "";
    }
  }

  static String tables(String wrong, Catalog catalog, LeasedDriver db) {
    String hint =
        CloseNames.hint(
            wrong,
            catalog.tables().stream()
                .map(table -> table.name().render(db.driver()::quote))
                .toList());
    return hint.isEmpty() ? "No name is close; try search_schema or list_tables." : hint;
  }

  private static String columns(String wrong, Set<TableName> named, String sql, LeasedDriver db) {
    Set<CatalogRequest.Part> parts = Set.of(CatalogRequest.Part.COLUMNS);
    // A file takes a name in any letter case but lists it in one, and costs no round trips.
    Map<TableName, Table> tables =
        db.destination().target().isFile()
            ? TableLookup.each(db, named, sql, parts)
            : TableLookup.asWritten(db, named, sql, parts);
    UnaryOperator<String> quote = db.driver()::quote;
    List<String> columns =
        tables.values().stream()
            .distinct()
            .flatMap(
                table ->
                    table.columns().stream()
                        .map(
                            column ->
                                table.name().render(quote) + "." + quote.apply(column.name())))
            .toList();
    return CloseNames.hintOrAll(wrong.substring(wrong.lastIndexOf('.') + 1), columns);
  }
}
