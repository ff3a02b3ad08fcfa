package mcpdb.engine.sql;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mcpdb.domain.catalog.Catalog;
import mcpdb.domain.catalog.Column;
import mcpdb.domain.catalog.ForeignKey;
import mcpdb.domain.catalog.Gap;
import mcpdb.domain.catalog.Index;
import mcpdb.domain.catalog.Interner;
import mcpdb.domain.catalog.SchemaObject;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.catalog.TableName;
import mcpdb.engine.sql.SqlCatalog.Source;
import org.jspecify.annotations.Nullable;

/**
 * Gathers the rows that {@link SqlCatalog} reads. Repeated texts and columns are held once, since
 * there may be a million.
 */
final class CatalogRows {
  private static final Comparator<Row> BY_POSITION =
      Comparator.comparingLong(row -> row.count("position"));

  private final Interner<String> texts = new Interner<>();
  private final Interner<Column> sharedColumns = new Interner<>();

  /** By the full name, since the default schema may come last. */
  private final Map<Source, Map<TableName, List<Row>>> rows = new EnumMap<>(Source.class);

  private final Map<TableName, List<@Nullable Column>> columns = new HashMap<>();
  private final List<Gap> gaps = new ArrayList<>();
  private String defaultSchema = "";

  /** Forgets an earlier attempt. */
  void clear(Source source) {
    rows.remove(source);
    if (source == Source.COLUMNS) {
      columns.clear();
    } else if (source == Source.GAPS) {
      gaps.clear();
    }
  }

  void add(Gap gap) {
    gaps.add(gap);
  }

  void add(Source source, Row row) {
    TableName table = new TableName(text(row, "table_schema"), text(row, "table_name"));
    if (!row.text("default_schema").isEmpty()) {
      defaultSchema = row.text("default_schema");
    }
    switch (source) {
      case COLUMNS -> place(columns.computeIfAbsent(table, name -> new ArrayList<>()), row);
      case GAPS ->
          add(
              new Gap(
                  row.text("subject"),
                  List.of(row.text("kinds").split(",", -1)),
                  row.text("lacks")));
      default -> {
        if (!row.text("value").isBlank()
            || (source != Source.DETAILS && source != Source.CONTEXT)) {
          of(source).computeIfAbsent(table, name -> new ArrayList<>(2)).add(row.interned(texts));
        }
      }
    }
  }

  private Map<TableName, List<Row>> of(Source source) {
    return rows.computeIfAbsent(source, key -> new LinkedHashMap<>());
  }

  private void place(List<@Nullable Column> known, Row row) {
    long given = row.count("position");
    int position = given > 0 ? (int) given : known.size() + 1;
    while (known.size() < position) {
      known.add(null);
    }
    Column column =
        new Column(
                text(row, "name"),
                text(row, "type"),
                row.flag("is_nullable"),
                text(row, "default_value"),
                text(row, "extra"),
                text(row, "comment"),
                row.list("enum_labels"))
            .with(Column.Trait.UNREADABLE, row.flag("is_unreadable"))
            .with(Column.Trait.UNORDERED, row.flag("is_unordered"))
            .with(Column.Trait.OMITTED, row.flag("is_omitted"));
    known.set(position - 1, sharedColumns.intern(column));
  }

  private String text(Row row, String name) {
    return texts.intern(row.text(name));
  }

  /** Each table's rows are let go as it is built. */
  Catalog build(Runnable checkActive) {
    List<Table> tables = new ArrayList<>();
    for (TableName name : names(Source.TABLES)) {
      checkActive.run();
      tables.add(table(name, take(Source.TABLES, name).get(0)));
    }
    List<ForeignKey> keys = new ArrayList<>();
    for (TableName table : names(Source.FOREIGN_KEYS)) {
      checkActive.run();
      byName(take(Source.FOREIGN_KEYS, table))
          .forEach(parts -> foreignKey(table, parts).ifPresent(keys::add));
    }
    List<SchemaObject> objects = new ArrayList<>();
    for (TableName name : names(Source.OBJECTS)) {
      checkActive.run();
      objects.addAll(objects(name));
    }
    // A right that comes through a role is not listed, but what it shows proves it.
    gaps.removeIf(
        gap ->
            tables.stream()
                    .flatMap(table -> table.properties().keySet().stream())
                    .anyMatch(gap::covers)
                || objects.stream()
                    .anyMatch(
                        object ->
                            gap.covers(object.kind())
                                && !object.definition().isEmpty()
                                && !object.definition().startsWith("(hidden")));
    return new Catalog(defaultSchema, tables, keys, List.of(), objects, List.copyOf(gaps));
  }

  private List<TableName> names(Source source) {
    return of(source).keySet().stream().sorted(Comparator.comparing(this::shortened)).toList();
  }

  private List<Row> take(Source source, TableName table) {
    List<Row> own = of(source).remove(table);
    if (own == null) {
      return List.of();
    }
    own.sort(BY_POSITION);
    return own;
  }

  private Table table(TableName name, Row row) {
    List<Row> details =
        Stream.concat(take(Source.DETAILS, name).stream(), take(Source.POLICIES, name).stream())
            .toList();
    List<Column> own = new ArrayList<>();
    for (Column column :
        Objects.<List<@Nullable Column>>requireNonNullElse(columns.remove(name), List.of())) {
      if (column != null) {
        own.add(column);
      }
    }
    return new Table(
        shortened(name),
        row.text("kind"),
        row.count("estimated_rows"),
        row.text("comment"),
        List.copyOf(own),
        List.copyOf(
            byName(take(Source.INDEXES, name)).stream()
                .map(CatalogRows::index)
                .sorted(Comparator.comparing(Index::kind))
                .toList()),
        List.copyOf(
            details.stream()
                .filter(CatalogRows::isCheck)
                .map(check -> check.text("value"))
                .toList()),
        values(details.stream().filter(detail -> !isCheck(detail)), "; "),
        values(take(Source.CONTEXT, name).stream(), ", "));
  }

  private static boolean isCheck(Row detail) {
    return detail.text("name").equals("check");
  }

  private static Map<String, String> values(Stream<Row> rows, String separator) {
    Map<String, List<String>> all =
        rows.collect(
            Collectors.groupingBy(
                row -> row.text("name"),
                LinkedHashMap::new,
                Collectors.mapping(row -> row.text("value").strip(), Collectors.toList())));
    Map<String, String> values = new LinkedHashMap<>();
    all.forEach(
        (name, each) ->
            values.put(
                name,
                each.size() == 1
                    ? each.get(0)
                    : each.stream().sorted().collect(Collectors.joining(separator))));
    return values.size() <= 1 ? Map.copyOf(values) : values;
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
            .reduce((a, b) -> a + ", " + b)
            .orElse(""),
        row.flag("is_constraint"),
        !row.flag("is_invalid"),
        row.flag("nulls_not_distinct"));
  }

  private Optional<ForeignKey> foreignKey(TableName table, List<Row> all) {
    Row first = all.get(0);
    List<Row> parts = all.stream().filter(part -> !part.text("column_name").isEmpty()).toList();
    return parts.stream()
        .findFirst()
        .map(
            row ->
                new ForeignKey(
                    shortened(table),
                    parts.stream().map(part -> part.text("column_name")).toList(),
                    shortened(new TableName(row.text("to_schema"), row.text("to_table"))),
                    parts.stream().map(part -> part.text("to_column")).toList(),
                    texts.intern(
                        (action("delete", first)
                                + action("update", first)
                                + " "
                                + row.text("extra"))
                            .strip())));
  }

  private static String action(String event, Row row) {
    String action = row.text("on_" + event).toLowerCase(Locale.ROOT).replace('_', ' ');
    return action.isEmpty() || action.equals("no action") ? "" : " on " + event + " " + action;
  }

  private List<SchemaObject> objects(TableName name) {
    List<Row> all = take(Source.OBJECTS, name);
    Map<String, String> arguments =
        all.stream()
            .filter(row -> row.count("position") > 0)
            .collect(
                Collectors.groupingBy(
                    row -> row.text("kind"),
                    Collectors.mapping(row -> row.text("arguments"), Collectors.joining(", "))));
    return all.stream()
        .filter(row -> row.count("position") <= 0)
        .map(
            row ->
                new SchemaObject(
                    shortened(name),
                    row.text("kind"),
                    arguments.getOrDefault(row.text("kind"), row.text("arguments")),
                    row.text("summary"),
                    row.text("comment"),
                    row.text("definition").strip()))
        .sorted(Comparator.comparing(SchemaObject::kind).thenComparing(SchemaObject::arguments))
        .toList();
  }

  private static Collection<List<Row>> byName(List<Row> rows) {
    return rows.stream()
        .collect(Collectors.groupingBy(row -> row.text("name"), TreeMap::new, Collectors.toList()))
        .values();
  }

  private TableName shortened(TableName name) {
    return name.schema().equals(defaultSchema) ? TableName.of(name.name()) : name;
  }
}
