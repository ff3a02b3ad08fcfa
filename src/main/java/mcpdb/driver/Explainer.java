package mcpdb.driver;

import java.util.List;
import java.util.Optional;
import mcpdb.domain.call.Lease;
import mcpdb.domain.catalog.Index;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.plan.Plan;

/** An engine that can show its plan for a read. */
public interface Explainer {
  /**
   * Validates the query like any read, and runs it only with {@code analyze}.
   *
   * @param table the target of a JSON query; empty for SQL
   */
  Plan explain(Lease lease, String query, String table, boolean analyze);

  /**
   * The statement with which a person adds an index; empty on engines where that is not the cure.
   */
  Optional<String> createIndex(Table table, List<Index.Key> keys);
}
