package mcpdb.engine.sql;

import java.util.Optional;
import java.util.function.UnaryOperator;
import mcpdb.domain.catalog.ArraySyntax;
import mcpdb.domain.catalog.Column;
import mcpdb.domain.catalog.Table;
import mcpdb.driver.DatabaseDriver;
import mcpdb.validation.mask.Protections;
import mcpdb.validation.sql.SqlStatement;
import mcpdb.validation.sql.SqlSyntax;

/** The SQL that one engine speaks. */
public interface SqlDialect {
  SqlSyntax syntax();

  /** The engine's {@code .sql} resources; {@link SqlCatalog} lists them and their columns. */
  SqlResources resources();

  Definitions definitions();

  Protections protections();

  /** False until a connection has shown which variant of the resources the server needs. */
  default boolean knowsServer() {
    return true;
  }

  /**
   * How an expression becomes text, where the catalog's statements must be sent as one to share a
   * round trip.
   */
  default Optional<UnaryOperator<String>> packsAsText() {
    return Optional.empty();
  }

  /**
   * Whether a session sends a batch of our own statements in one round trip, and a failure leaves
   * the earlier ones their rows.
   */
  default boolean sharesTrips() {
    return false;
  }

  /**
   * Whether each statement is a request of its own, which shares neither a trip nor a snapshot with
   * others. They then lose nothing by going side by side.
   */
  default boolean sendsSingly() {
    return false;
  }

  /** How a join goes through an array, on an engine that has the type. */
  default Optional<ArraySyntax> arrays() {
    return Optional.empty();
  }

  /** The text to send for a user's statement of which {@code rows} rows are wanted. */
  default String withLimit(SqlStatement statement, int rows) {
    return statement.sortsWithoutLimit() ? statement.text() + " LIMIT " + rows : statement.text();
  }

  /** The rows behind {@link DatabaseDriver#sample}, with {@code list} as what to select. */
  default String sample(Table table, String list, int rows, boolean spread) {
    return "SELECT " + list + " FROM " + table.name().render(syntax()::quote) + " LIMIT " + rows;
  }

  /** An expression that shows the column's values to a reader, where they would come as hex. */
  default Optional<String> legible(Column column) {
    return Optional.empty();
  }

  /**
   * An expression that sorts as the column does, where a sample would lose the column's own order.
   */
  default Optional<String> sortKey(Column column) {
    return Optional.empty();
  }

  /** Whether the server has window functions, with which it ranks a sample. */
  default boolean ranks() {
    return true;
  }

  /** Where it has none: an expression whose number or bytes sort as the column does. */
  default Optional<String> place(Column column) {
    return Optional.empty();
  }
}
