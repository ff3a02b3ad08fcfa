package mcpdb.domain.catalog;

import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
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
    String defaultSchema,
    List<Table> tables,
    List<ForeignKey> foreignKeys,
    List<String> notes,
    List<SchemaObject> objects,
    List<Gap> gaps) {
  public Catalog(
      String defaultSchema, List<Table> tables, List<ForeignKey> foreignKeys, List<String> notes) {
    this(defaultSchema, tables, foreignKeys, notes, List.of(), List.of());
  }

  public static Catalog of(List<Table> tables, List<String> notes) {
    return new Catalog("", tables, List.of(), notes);
  }

  public Catalog mapTables(UnaryOperator<Table> change) {
    return new Catalog(
        defaultSchema, tables.stream().map(change).toList(), foreignKeys, notes, objects, gaps);
  }

  public Catalog withObjects(List<SchemaObject> changed) {
    return new Catalog(defaultSchema, tables, foreignKeys, notes, changed, gaps);
  }

  /** With only these tables, and the keys among them. */
  public Catalog filterTables(Predicate<TableName> kept) {
    return new Catalog(
        defaultSchema,
        tables.stream().filter(table -> kept.test(table.name())).toList(),
        foreignKeys.stream().filter(key -> kept.test(key.from()) && kept.test(key.to())).toList(),
        notes,
        objects,
        gaps);
  }

  /** With a change to every text that may hold a user's code or name other tables. */
  public Catalog mapDefinitions(UnaryOperator<String> change) {
    return mapTables(table -> table.mapDefinitions(change))
        .withObjects(objects.stream().map(object -> object.mapTexts(change)).toList());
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
