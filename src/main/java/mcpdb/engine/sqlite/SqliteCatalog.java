package mcpdb.engine.sqlite;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import mcpdb.domain.call.Lease;
import mcpdb.domain.catalog.Catalog;
import mcpdb.domain.catalog.CatalogRequest;
import mcpdb.domain.catalog.Column;
import mcpdb.domain.catalog.Index;
import mcpdb.domain.catalog.Table;
import mcpdb.engine.jdbc.JdbcReader;
import mcpdb.engine.jdbc.Row;

/**
 * Completes a catalog whose statements returned raw DDL, as a table's comment and an index's
 * predicate.
 */
final class SqliteCatalog {
  /**
   * Rows are counted only for a list this short, and only this far: SQLite keeps no count of its
   * own.
   */
  private static final int MOST_TABLES_COUNTED = 200;

  private static final int MOST_ROWS_COUNTED = 20_000;

  private SqliteCatalog() {}

  static Catalog complete(JdbcReader reader, Lease lease, CatalogRequest request, Catalog raw) {
    boolean counted =
        (request.parts().isEmpty() || !request.names().isEmpty())
            && raw.tables().size() <= MOST_TABLES_COUNTED;
    Map<String, Long> counts = counted ? count(reader, lease, raw.tables()) : Map.of();
    List<Table> tables =
        raw.tables().stream()
            .map(table -> complete(table, request, counts.getOrDefault(table.name().name(), -1L)))
            .toList();
    return new Catalog(raw.defaultSchema(), tables, raw.foreignKeys(), raw.notes());
  }

  private static Table complete(Table table, CatalogRequest request, long rows) {
    boolean details = request.wants(CatalogRequest.Part.DETAILS);
    Ddl ddl =
        new Ddl(
            details || table.comment().contains("--") || table.comment().contains("/*")
                ? table.comment()
                : "");
    Map<String, String> comments = table.columns().isEmpty() ? Map.of() : ddl.columnComments();
    List<Column> columns =
        table.columns().stream()
            .map(
                c ->
                    new Column(
                        c.name(),
                        c.type(),
                        c.nullable(),
                        c.defaultValue(),
                        c.extra(),
                        comments.getOrDefault(c.name().toLowerCase(Locale.ROOT), ""),
                        c.enumLabels()))
            .toList();
    return new Table(
        table.name(),
        table.kind(),
        rows,
        ddl.tableComment(),
        columns,
        table.indexes().stream().map(SqliteCatalog::complete).toList(),
        details ? ddl.checks() : List.of(),
        details && table.isView() ? Map.of("definition", ddl.definition()) : Map.of(),
        Map.of());
  }

  private static Index complete(Index index) {
    Ddl ddl = new Ddl(index.predicate());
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
  private static Map<String, Long> count(JdbcReader reader, Lease lease, List<Table> tables) {
    List<Table> stored = tables.stream().filter(table -> table.kind().equals("table")).toList();
    Map<String, Long> counts = new HashMap<>();
    if (stored.isEmpty()) {
      return counts;
    }
    String sql =
        stored.stream()
            .map(
                table -> {
                  String name = SqliteSyntax.SYNTAX.quote(table.name().name());
                  String span =
                      table.comment().matches("(?is).*without\\s+rowid.*")
                          ? "NULL"
                          : "(SELECT max(_rowid_) FROM "
                              + name
                              + ") - (SELECT min(_rowid_) FROM "
                              + name
                              + ") + 1";
                  return "SELECT count(*) AS n, "
                      + span
                      + " AS span FROM (SELECT 1 FROM "
                      + name
                      + " LIMIT "
                      + MOST_ROWS_COUNTED
                      + ")";
                })
            .collect(
                joining(
                    " UNION ALL ",
                    "SELECT CASE WHEN n < "
                        + MOST_ROWS_COUNTED
                        + " THEN n WHEN span < page_count * page_size / 6 THEN span END AS n FROM (",
                    ") CROSS JOIN pragma_page_count CROSS JOIN pragma_page_size"));
    Iterator<Row> rows = reader.rows(lease, sql).iterator();
    stored.forEach(table -> counts.put(table.name().name(), rows.next().count("n")));
    return counts;
  }
}
