package mcpdb.engine.sql;

import java.util.Optional;
import mcpdb.domain.call.Lease;
import mcpdb.domain.catalog.Column;
import mcpdb.domain.plan.Plan;
import mcpdb.domain.plan.QueryShape;
import mcpdb.driver.Explainer;
import mcpdb.validation.sql.SqlStatement;

/** One SQL engine's plans, and its statement that creates an index. */
public interface SqlPlanner {
  /**
   * The plan of a validated statement. It reaches the engine through {@link SqlReader#guarded}
   * alone.
   */
  Plan explain(Lease lease, SqlStatement statement, QueryShape shape, boolean analyze);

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
}
