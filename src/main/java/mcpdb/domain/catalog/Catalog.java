package mcpdb.domain.catalog;

import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * What one catalog read found.
 *
 * @param defaultSchema the schema that {@link TableName} leaves out
 * @param foreignKeys those that start or end at any of the tables
 * @param notes what makes the answer partial, such as a bounded scan
 */
public record Catalog(
    String defaultSchema, List<Table> tables, List<ForeignKey> foreignKeys, List<String> notes) {
  public static Catalog of(List<Table> tables, List<String> notes) {
    return new Catalog("", tables, List.of(), notes);
  }

  public Catalog mapTables(UnaryOperator<Table> change) {
    return new Catalog(defaultSchema, tables.stream().map(change).toList(), foreignKeys, notes);
  }

  /** The name with its schema, also where that is the default one. */
  public TableName qualified(TableName table) {
    return table.schema().isEmpty() ? new TableName(defaultSchema, table.name()) : table;
  }

  /** The foreign keys by the table at which they start. */
  public Map<TableName, List<ForeignKey>> foreignKeysByTable() {
    return foreignKeys.stream().collect(Collectors.groupingBy(ForeignKey::from));
  }
}
