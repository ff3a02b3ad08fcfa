package mcpdb.engine.mysql;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mcpdb.domain.call.Lease;
import mcpdb.domain.catalog.Catalog;
import mcpdb.domain.catalog.CatalogRequest;
import mcpdb.domain.catalog.Column;
import mcpdb.engine.sql.CatalogCompletion;
import mcpdb.engine.sql.SqlReader;
import org.jspecify.annotations.Nullable;

/** What the catalog's statements cannot give on MySQL and MariaDB. */
record MysqlCatalog(SqlReader reader) implements CatalogCompletion {
  private static final Pattern COLLATION = Pattern.compile(" ?collate (\\w+)$");

  /**
   * Keeps a column's collation only where it is not its table's. Comparing them in SQL takes a
   * join, which MariaDB runs without an index.
   */
  @Override
  public Catalog complete(Lease lease, CatalogRequest request, Catalog raw) {
    return raw.mapTables(
        table ->
            table.mapColumns(
                column -> withOwnCollation(column, table.properties().get("collation"))));
  }

  private static Column withOwnCollation(Column column, @Nullable String ofTable) {
    Matcher collation = COLLATION.matcher(column.extra());
    return !collation.find() || (ofTable != null && !ofTable.equals(collation.group(1)))
        ? column
        : column.withTexts(column.extra().substring(0, collation.start()), column.comment());
  }
}
