package mcpdb.engine.sqlite;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import mcpdb.domain.call.Lease;
import mcpdb.domain.catalog.Catalog;
import mcpdb.domain.catalog.CatalogRequest;
import mcpdb.domain.catalog.Column;
import mcpdb.domain.catalog.Index;
import mcpdb.domain.catalog.Interner;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.catalog.TableName;
import mcpdb.engine.sql.Row;
import mcpdb.engine.sql.SqlReader;
import mcpdb.json.Json;

/** Completes a catalog with what only the CREATE statements tell, and with counts of rows. */
final class SqliteCatalog {
  /**
   * Rows are counted only for a list this short, and only this far: SQLite keeps no count of its
   * own.
   */
  private static final int MOST_TABLES_COUNTED = 200;

  private static final int MOST_ROWS_COUNTED = 20_000;

  private static final Pattern COLLATION = Pattern.compile("collate (\\w+)(?!.*\\))");

  /** By the name of the table, view or index. */
  private final Map<String, String> definitions = new HashMap<>();

  /** By the table's name in lower case, each trigger's name and statement. */
  private final Map<String, Map<String, String>> triggers = new HashMap<>();

  private final Set<String> views = new TreeSet<>();
  private final Interner<Column> shared = new Interner<>();

  private SqliteCatalog() {}

  static Catalog complete(SqlReader reader, Lease lease, CatalogRequest request, Catalog raw) {
    SqliteCatalog catalog = new SqliteCatalog();
    String names = Json.write(request.names().stream().map(TableName::name).toList());
    reader
        .rows(
            lease,
            reader.resources(lease).get("definitions"),
            names,
            String.valueOf(request.wants(CatalogRequest.Part.DETAILS)))
        .forEach(catalog::take);
    boolean counted =
        (!request.wants(CatalogRequest.Part.COLUMNS) || !request.names().isEmpty())
            && raw.tables().size() <= MOST_TABLES_COUNTED;
    Map<String, Long> counts = counted ? catalog.count(reader, lease, raw.tables()) : Map.of();
    return raw.mapTables(
        table -> {
          lease.checkActive();
          return catalog.complete(table, request, counts.getOrDefault(table.name().name(), -1L));
        });
  }

  private void take(Row row) {
    if (row.text("type").equals("trigger")) {
      triggers
          .computeIfAbsent(row.text("tbl_name").toLowerCase(Locale.ROOT), table -> new TreeMap<>())
          .put(row.text("name"), row.text("sql"));
    } else {
      definitions.put(row.text("name"), row.text("sql"));
    }
    if (row.text("type").equals("view")) {
      views.add(row.text("name"));
    }
  }

  private String definition(String name) {
    return definitions.getOrDefault(name, "");
  }

  private Table complete(Table table, CatalogRequest request, long rows) {
    boolean details = request.wants(CatalogRequest.Part.DETAILS);
    String name = table.name().name();
    Ddl ddl = new Ddl(definition(name));
    Map<String, String> comments = table.columns().isEmpty() ? Map.of() : ddl.columnComments();
    Map<String, String> clauses = table.kind().equals("table") ? ddl.columnClauses() : Map.of();
    List<Column> columns =
        table.columns().stream()
            .map(
                column -> {
                  String key = column.name().toLowerCase(Locale.ROOT);
                  return shared.intern(
                      column.withTexts(
                          (column.extra() + " " + clauses.getOrDefault(key, "")).strip(),
                          comments.getOrDefault(key, "")));
                })
            .toList();
    String users =
        request.wants(CatalogRequest.Part.CONTEXT) && !request.names().isEmpty()
            ? views.stream()
                .filter(view -> new Ddl(definition(view)).reads(name))
                .collect(joining(", "))
            : "";
    return new Table(
        table.name(),
        table.kind(),
        rows,
        ddl.tableComment(),
        columns,
        table.indexes().stream().map(index -> complete(index, clauses)).toList(),
        details ? ddl.checks() : List.of(),
        details ? properties(table, ddl) : Map.of(),
        users.isEmpty() ? Map.of() : Map.of("used by views", users));
  }

  private Map<String, String> properties(Table table, Ddl ddl) {
    Map<String, String> properties = new LinkedHashMap<>();
    if (table.isView()) {
      properties.put("definition", ddl.after("as", 1));
    } else if (table.kind().equals("table")) {
      properties.put("options", ddl.options());
      properties.put("constraints", String.join("; ", ddl.unusualConstraints()));
    } else {
      properties.put("module", ddl.after("using", 1));
    }
    triggers
        .getOrDefault(table.name().name().toLowerCase(Locale.ROOT), Map.of())
        .forEach(
            (name, sql) -> {
              String text = new Ddl(sql).after("trigger", 2);
              properties.put("trigger " + name, text.isEmpty() ? sql : text);
            });
    properties.values().removeIf(String::isEmpty);
    return properties.isEmpty() ? Map.of() : properties;
  }

  private Index complete(Index index, Map<String, String> columnClauses) {
    // The name of a primary key is made up, and may be that of another object.
    Ddl ddl = new Ddl(index.kind() == Index.Kind.PRIMARY ? "" : definition(index.name()));
    List<Index.Key> keys = new ArrayList<>();
    for (Index.Key key : index.keys()) {
      Matcher ofColumn =
          COLLATION.matcher(columnClauses.getOrDefault(key.column().toLowerCase(Locale.ROOT), ""));
      String usual = ofColumn.find() ? ofColumn.group(1) : "binary";
      keys.add(
          new Index.Key(
              key.column().isEmpty() ? ddl.key(keys.size()) : key.column(),
              key.descending(),
              key.column().isEmpty() || key.collation().equals(usual) ? "" : key.collation(),
              "",
              ""));
    }
    return new Index(
        index.name(),
        keys,
        index.kind(),
        index.method(),
        ddl.after("where", 1),
        index.extra(),
        index.constraint(),
        index.valid());
  }

  /**
   * Beyond the bound, the span of row ids stands in for the count where the file could hold that
   * many rows.
   */
  private Map<String, Long> count(SqlReader reader, Lease lease, List<Table> tables) {
    List<String> stored =
        tables.stream()
            .filter(table -> table.kind().equals("table"))
            .map(table -> table.name().name())
            .toList();
    if (stored.isEmpty()) {
      return Map.of();
    }
    String sql =
        "SELECT CASE WHEN n < "
            + MOST_ROWS_COUNTED
            + " THEN n WHEN span < page_count * page_size / 6 THEN span END AS n FROM ("
            + stored.stream().map(this::counting).collect(joining(" UNION ALL "))
            + ") CROSS JOIN pragma_page_count CROSS JOIN pragma_page_size";
    Iterator<Row> rows = reader.rows(lease, sql).iterator();
    return stored.stream().collect(Collectors.toMap(name -> name, name -> rows.next().count("n")));
  }

  private String counting(String table) {
    String from = " FROM " + SqliteSyntax.SYNTAX.quote(table);
    String span =
        definition(table).matches("(?is).*without\\s+rowid.*")
            ? "NULL"
            : "(SELECT max(_rowid_)" + from + ") - (SELECT min(_rowid_)" + from + ") + 1";
    return "SELECT count(*) AS n, "
        + span
        + " AS span FROM (SELECT 1"
        + from
        + " LIMIT "
        + MOST_ROWS_COUNTED
        + ")";
  }
}
