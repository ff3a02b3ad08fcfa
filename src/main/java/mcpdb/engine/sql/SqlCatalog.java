package mcpdb.engine.sql;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mcpdb.domain.call.Lease;
import mcpdb.domain.catalog.Catalog;
import mcpdb.domain.catalog.CatalogRequest;
import mcpdb.domain.catalog.CatalogRequest.Part;
import mcpdb.domain.catalog.Column;
import mcpdb.domain.catalog.ForeignKey;
import mcpdb.domain.catalog.Index;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.catalog.TableName;

/**
 * Builds a {@link Catalog} from an engine's resources, one statement for each part however many
 * tables there are. Every row has {@code table_schema} and {@code table_name}. A column that does
 * not apply is left out, and so is a file. {@link CatalogFilters} explains the marks in them.
 *
 * <ul>
 *   <li>{@code tables}: default_schema, kind, estimated_rows, comment
 *   <li>{@code columns}, in order: name, type, is_nullable, default_value, extra, comment,
 *       enum_labels (a JSON array)
 *   <li>{@code indexes}, a row for each key, in order: name, key_name, is_descending, is_primary,
 *       is_unique, method, predicate, extra, is_constraint, is_invalid
 *   <li>{@code foreign_keys}, a row for each column, in order: name, column_name, to_schema,
 *       to_table, to_column, on_delete, on_update
 *   <li>{@code details}: name ({@code check}, or that of a property such as {@code definition}),
 *       value
 *   <li>{@code version} gives one value, and {@code databases}: name, is_system, detail
 * </ul>
 */
final class SqlCatalog {
  private static final Set<String> DEFAULT_ACTIONS = Set.of("", "no action", "restrict");

  private String defaultSchema = "";
  private List<Row> tables = List.of();
  private Map<TableName, List<Column>> columns = Map.of();
  private Map<TableName, List<Row>> indexes = Map.of();
  private Map<TableName, List<Row>> foreignKeys = Map.of();
  private Map<TableName, List<Row>> details = Map.of();

  private SqlCatalog() {}

  static Catalog read(SqlReader reader, Lease lease, CatalogRequest request) {
    SqlResources resources = reader.resources(lease);
    SqlCatalog catalog = new SqlCatalog();
    List<Read> reads =
        new ArrayList<>(
            List.of(CatalogFilters.read(resources.get("tables"), request, catalog::tables)));
    for (Part part : Part.values()) {
      if (request.wants(part)) {
        resources
            .find(part.name().toLowerCase(Locale.ROOT))
            .ifPresent(
                sql ->
                    reads.add(CatalogFilters.read(sql, request, rows -> catalog.take(part, rows))));
      }
    }
    reader.run(lease, reads);
    return catalog.build();
  }

  private void tables(Stream<Row> rows) {
    tables = rows.toList();
    tables.forEach(row -> defaultSchema = row.text("default_schema"));
  }

  private void take(Part part, Stream<Row> rows) {
    switch (part) {
      case COLUMNS -> columns = byTable(rows, SqlCatalog::column);
      case INDEXES -> indexes = byTable(rows, row -> row);
      case FOREIGN_KEYS -> foreignKeys = byTable(rows, row -> row);
      case DETAILS -> details = byTable(rows, row -> row);
    }
  }

  private <T> Map<TableName, List<T>> byTable(Stream<Row> rows, Function<Row, T> mapper) {
    return rows.collect(
        Collectors.groupingBy(
            this::tableOf, LinkedHashMap::new, Collectors.mapping(mapper, Collectors.toList())));
  }

  private Catalog build() {
    List<ForeignKey> keys = new ArrayList<>();
    foreignKeys.values().forEach(rows -> byName(rows).forEach(key -> keys.add(foreignKey(key))));
    return new Catalog(
        defaultSchema,
        tables.stream().map(this::table).sorted(Comparator.comparing(Table::name)).toList(),
        keys,
        List.of());
  }

  private Table table(Row table) {
    TableName name = tableOf(table);
    List<String> checks = new ArrayList<>();
    Map<String, String> properties = new LinkedHashMap<>();
    for (Row row : details.getOrDefault(name, List.of())) {
      if (row.text("name").equals("check")) {
        checks.add(row.text("value"));
      } else if (!row.text("value").isBlank()) {
        properties.merge(row.text("name"), row.text("value").strip(), (a, b) -> a + "; " + b);
      }
    }
    return new Table(
        name,
        table.text("kind"),
        table.count("estimated_rows"),
        table.text("comment"),
        columns.getOrDefault(name, List.of()),
        byName(indexes.getOrDefault(name, List.of())).stream()
            .map(SqlCatalog::index)
            .sorted(Comparator.comparing(Index::kind))
            .toList(),
        checks,
        properties,
        Map.of());
  }

  private static Column column(Row row) {
    return new Column(
        row.text("name"),
        row.text("type"),
        row.flag("is_nullable"),
        row.text("default_value"),
        row.text("extra"),
        row.text("comment"),
        row.list("enum_labels"));
  }

  private static Index index(List<Row> keys) {
    Row row = keys.get(0);
    Index.Kind kind =
        row.flag("is_primary")
            ? Index.Kind.PRIMARY
            : row.flag("is_unique") ? Index.Kind.UNIQUE : Index.Kind.PLAIN;
    return new Index(
        row.text("name"),
        keys.stream()
            .map(
                key ->
                    new Index.Key(
                        key.text("key_name"),
                        key.flag("is_descending"),
                        key.text("key_collation"),
                        key.text("operator_class"),
                        key.text("nulls_place")))
            .toList(),
        kind,
        row.text("method"),
        row.text("predicate"),
        keys.stream()
            .map(key -> key.text("extra"))
            .filter(extra -> !extra.isEmpty())
            .distinct()
            .collect(Collectors.joining(", ")),
        row.flag("is_constraint"),
        !row.flag("is_invalid"),
        row.flag("nulls_not_distinct"));
  }

  private ForeignKey foreignKey(List<Row> parts) {
    Row row = parts.get(0);
    return new ForeignKey(
        row.text("name"),
        tableOf(row),
        parts.stream().map(part -> part.text("column_name")).toList(),
        name(row.text("to_schema"), row.text("to_table")),
        parts.stream().map(part -> part.text("to_column")).toList(),
        (action("delete", row) + action("update", row)).strip());
  }

  private static String action(String event, Row row) {
    String action = row.text("on_" + event).toLowerCase(Locale.ROOT).replace('_', ' ');
    return DEFAULT_ACTIONS.contains(action) ? "" : " on " + event + " " + action;
  }

  private static Collection<List<Row>> byName(List<Row> rows) {
    return rows.stream()
        .collect(
            Collectors.groupingBy(row -> row.text("name"), LinkedHashMap::new, Collectors.toList()))
        .values();
  }

  private TableName tableOf(Row row) {
    return name(row.text("table_schema"), row.text("table_name"));
  }

  private TableName name(String schema, String table) {
    return new TableName(schema.equals(defaultSchema) ? "" : schema, table);
  }
}
