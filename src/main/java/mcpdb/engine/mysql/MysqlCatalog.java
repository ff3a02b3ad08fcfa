package mcpdb.engine.mysql;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import mcpdb.domain.call.Lease;
import mcpdb.domain.catalog.Catalog;
import mcpdb.domain.catalog.CatalogRequest;
import mcpdb.domain.catalog.Column;
import mcpdb.domain.catalog.Interner;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.error.ToolException;
import mcpdb.engine.sql.CatalogCompletion;
import mcpdb.engine.sql.Row;
import mcpdb.engine.sql.SqlReader;
import org.jspecify.annotations.Nullable;

/** What the catalog's statements cannot give on MySQL and MariaDB. */
record MysqlCatalog(SqlReader reader) implements CatalogCompletion {
  private static final Pattern COLLATION = Pattern.compile(" ?collate (\\w+)$");
  private static final Pattern VIEW =
      Pattern.compile(
          "(?s) VIEW (?:`(?:[^`]|``)++`\\.?)++ (?:\\(.*?\\) )?AS (.*?)(?: WITH \\w+ CHECK OPTION)?$");

  /** Each costs a round trip. */
  private static final int MOST_VIEWS_SHOWN = 100;

  @Override
  public Catalog complete(Lease lease, CatalogRequest request, Catalog raw) {
    if (!request.wants(CatalogRequest.Part.DETAILS)) {
      return raw;
    }
    Interner<Column> shared = new Interner<>();
    Map<TableName, Map<String, String>> more = new HashMap<>();
    readViews(lease, raw, more);
    readSequences(lease, raw, more);
    return raw.mapTables(
        table -> {
          lease.checkActive();
          Table whole =
              table.mapColumns(
                  column ->
                      shared.intern(withOwnCollation(column, table.properties().get("collation"))));
          if (table.isView()
              && table.columns().isEmpty()
              && request.wants(CatalogRequest.Part.COLUMNS)) {
            whole =
                whole.withProperties(
                    Map.of(
                        "no columns shown",
                        "the view may call a function for which this account lacks GRANT EXECUTE ON FUNCTION, or use something that no longer exists"));
          }
          return more.containsKey(table.name())
              ? whole.withProperties(more.get(table.name()))
              : whole;
        });
  }

  /**
   * Keeps a column's collation only where it is not its table's. Comparing them in SQL takes a
   * join, which MariaDB runs without an index.
   */
  private static Column withOwnCollation(Column column, @Nullable String ofTable) {
    Matcher collation = COLLATION.matcher(column.extra());
    return !collation.find() || (ofTable != null && !ofTable.equals(collation.group(1)))
        ? column
        : column.withTexts(column.extra().substring(0, collation.start()), column.comment());
  }

  /** Older servers list a view's text only to its definer, but show it to anyone with SHOW VIEW. */
  private void readViews(Lease lease, Catalog raw, Map<TableName, Map<String, String>> into) {
    for (Table view :
        raw.tables().stream()
            .filter(
                table -> table.properties().getOrDefault("definition", "").startsWith("(hidden"))
            .limit(MOST_VIEWS_SHOWN)
            .toList()) {
      List<Row> rows =
          attempt(lease, "SHOW CREATE VIEW " + view.name().render(MysqlSyntax.SYNTAX::quote));
      if (rows.isEmpty()) {
        return;
      }
      Matcher text = VIEW.matcher(rows.get(0).text("create view"));
      if (text.find()) {
        into.put(
            view.name(),
            Map.of(
                "definition",
                text.group(1).replace("`" + raw.qualified(view.name()).schema() + "`.", "")));
      }
    }
  }

  /**
   * A sequence of MariaDB is a table whose one row holds its settings. Reading that draws no value.
   */
  private void readSequences(Lease lease, Catalog raw, Map<TableName, Map<String, String>> into) {
    List<TableName> names =
        raw.tables().stream()
            .filter(table -> table.kind().equals("sequence"))
            .map(Table::name)
            .toList();
    if (names.isEmpty()) {
      return;
    }
    names.forEach(
        name -> into.put(name, Map.of("settings", "(hidden: it takes SELECT on each sequence)")));
    attempt(
            lease,
            IntStream.range(0, names.size())
                .mapToObj(
                    i ->
                        "SELECT "
                            + i
                            + " AS place, CONCAT_WS(' ', 'start', start_value, 'increment', increment, 'min', minimum_value, 'max', maximum_value, 'cache', cache_size, IF(cycle_option, 'cycle', NULL)) AS settings FROM "
                            + names.get(i).render(MysqlSyntax.SYNTAX::quote))
                .collect(Collectors.joining(" UNION ALL ")))
        .forEach(
            row ->
                into.put(
                    names.get((int) row.count("place")), Map.of("settings", row.text("settings"))));
  }

  /** No rows if the account may not. */
  private List<Row> attempt(Lease lease, String sql) {
    try {
      return reader.rows(lease, sql);
    } catch (ToolException e) {
      if (e.kind() != ErrorKind.QUERY_FAILED) {
        throw e;
      }
      lease.checkActive();
      return List.of();
    }
  }
}
