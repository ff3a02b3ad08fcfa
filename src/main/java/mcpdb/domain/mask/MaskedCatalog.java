package mcpdb.domain.mask;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Predicate;
import mcpdb.domain.catalog.Catalog;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.catalog.TableName;

/** A catalog as the model may see it. */
public final class MaskedCatalog {
  private MaskedCatalog() {}

  /** Without hidden tables and the keys to them, and without passwords in definitions. */
  public static Catalog of(Catalog catalog, Masks masks) {
    Predicate<TableName> shown = table -> !masks.hides(catalog.qualified(table));
    return new Catalog(
        catalog.defaultSchema(),
        catalog.tables().stream()
            .filter(table -> shown.test(table.name()))
            .map(MaskedCatalog::withoutPasswords)
            .toList(),
        catalog.foreignKeys().stream()
            .filter(key -> shown.test(key.from()) && shown.test(key.to()))
            .toList(),
        catalog.notes());
  }

  private static Table withoutPasswords(Table table) {
    if (table.properties().isEmpty()) {
      return table;
    }
    Map<String, String> properties = new LinkedHashMap<>(table.properties());
    properties.replaceAll((name, value) -> Passwords.mask(value));
    return new Table(
        table.name(),
        table.kind(),
        table.estimatedRows(),
        table.comment(),
        table.columns(),
        table.indexes(),
        table.checks(),
        properties,
        table.statistics());
  }
}
