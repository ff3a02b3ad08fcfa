package mcpdb.engine.sqlite;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import mcpdb.domain.call.Lease;
import mcpdb.domain.catalog.Catalog;
import mcpdb.domain.catalog.CatalogRequest;
import mcpdb.domain.catalog.Column;
import mcpdb.domain.catalog.Index;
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

  /** By the name of the table, view or index. */
  private final Map<String, String> definitions = new HashMap<>();

  private SqliteCatalog() {}

  static Catalog complete(SqlReader reader, Lease lease, CatalogRequest request, Catalog raw) {
    SqliteCatalog catalog = new SqliteCatalog();
    String names = Json.write(request.names().stream().map(TableName::name).toList());
    for (Row row : reader.rows(lease, reader.resources(lease).get("definitions"), names)) {
      catalog.definitions.put(row.text("name"), row.text("sql"));
    }
    boolean counted =
        (request.parts().isEmpty() || !request.names().isEmpty())
            && raw.tables().size() <= MOST_TABLES_COUNTED;
    Map<String, Long> counts = counted ? catalog.count(reader, lease, raw.tables()) : Map.of();
    return raw.mapTables(
        table -> catalog.complete(table, request, counts.getOrDefault(table.name().name(), -1L)));
  }

  private String definition(String name) {
    return definitions.getOrDefault(name, "");
  }

  private Table complete(Table table, CatalogRequest request, long rows) {
    boolean details = request.wants(CatalogRequest.Part.DETAILS);
    String sql = definition(table.name().name());
    Ddl ddl = new Ddl(details || sql.contains("--") || sql.contains("/*") ? sql : "");
    Map<String, String> comments = table.columns().isEmpty() ? Map.of() : ddl.columnComments();
    List<Column> columns =
        table.columns().stream()
            .map(
                c ->
                    c.withTexts(
                        c.extra(), comments.getOrDefault(c.name().toLowerCase(Locale.ROOT), "")))
            .toList();
    return new Table(
        table.name(),
        table.kind(),
        rows,
        ddl.tableComment(),
        columns,
        table.indexes().stream().map(this::complete).toList(),
        details ? ddl.checks() : List.of(),
        details && table.isView() ? Map.of("definition", ddl.definition()) : Map.of(),
        Map.of());
  }

  private Index complete(Index index) {
    // The name of a primary key is made up, and may be that of another object.
    Ddl ddl = new Ddl(index.kind() == Index.Kind.PRIMARY ? "" : definition(index.name()));
    List<Index.Key> keys = new ArrayList<>();
    for (Index.Key key : index.keys()) {
      keys.add(
          key.column().isEmpty() ? new Index.Key(ddl.key(keys.size()), key.descending()) : key);
    }
    return new Index(
        index.name(),
        keys,
        index.kind(),
        index.method(),
        ddl.predicate(),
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
