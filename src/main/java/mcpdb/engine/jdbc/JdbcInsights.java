package mcpdb.engine.jdbc;

import java.util.Optional;
import mcpdb.domain.Account;
import mcpdb.domain.Call;
import mcpdb.domain.Catalog;
import mcpdb.domain.CatalogRequest;
import mcpdb.domain.Column;
import mcpdb.domain.Plan;
import mcpdb.domain.QueryShape;
import mcpdb.driver.Diagnostics;
import mcpdb.validation.sql.SqlStatement;

/** What one SQL engine can tell about its plans, its health and the account in use. */
public interface JdbcInsights extends Diagnostics {
  /** Adds to a catalog what the engine's statements cannot give. */
  default Catalog complete(Call call, CatalogRequest request, Catalog raw) {
    return raw;
  }

  /**
   * The plan of a validated statement. It reaches the engine through {@link JdbcReader#guarded}
   * alone.
   */
  Plan explain(Call call, SqlStatement statement, QueryShape shape, boolean analyze);

  /** As {@link Explainer#createIndex}, from a name, table and key list that are already quoted. */
  default Optional<String> createIndex(String name, String table, String keys) {
    return Optional.of("CREATE INDEX " + name + " ON " + table + " (" + keys + ");");
  }

  /**
   * What follows the column's name among that many keys of an index, where only its start can be
   * indexed.
   */
  default String keyLength(Column column, int keys) {
    return "";
  }

  Account account(Call call);
}
