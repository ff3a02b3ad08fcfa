package mcpdb.tool;

import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import mcpdb.connection.Lease;
import mcpdb.domain.Catalog;
import mcpdb.domain.CatalogRequest;
import mcpdb.domain.CloseNames;
import mcpdb.domain.TableName;
import mcpdb.domain.ToolException;
import mcpdb.domain.UnknownNameException;
import mcpdb.driver.SqlDriver;

/** Finds the real names that an engine's "unknown name" was probably about. */
final class NameHints {
  private NameHints() {}

  /** Empty if there is nothing to add. {@code sql} is the failed text, on SQL engines. */
  static String hint(UnknownNameException failure, Lease lease, String sql) {
    try {
      return switch (failure.subject()) {
        case TABLE -> tables(failure.name(), lease.catalog(CatalogRequest.all()), lease);
        case COLUMN ->
            lease.driver() instanceof SqlDriver driver
                ? columns(failure.name(), driver.namesIn(sql), lease)
                : "";
        case DATABASE -> "";
      };
    } catch (ToolException e) {
      // The first failure is the one to report.
      return "";
    }
  }

  static String tables(String wrong, Catalog catalog, Lease lease) {
    String hint =
        CloseNames.hint(
            wrong,
            catalog.tables().stream()
                .map(table -> table.name().render(lease.driver()::quote))
                .toList());
    return hint.isEmpty() ? "No name is close; try search_schema or list_tables." : hint;
  }

  private static String columns(String wrong, Set<TableName> named, Lease lease) {
    UnaryOperator<String> quote = lease.driver()::quote;
    List<String> columns =
        TableLookup.each(lease, named, Set.of(CatalogRequest.Part.COLUMNS)).values().stream()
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
