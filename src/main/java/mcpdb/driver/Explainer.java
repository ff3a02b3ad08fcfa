package mcpdb.driver;

import java.util.List;
import java.util.Optional;
import mcpdb.domain.Call;
import mcpdb.domain.Index;
import mcpdb.domain.Plan;
import mcpdb.domain.Table;

/** An engine that can show its plan for a read. */
public interface Explainer {
  /**
   * Validates the query like any read, and runs it only with {@code analyze}.
   *
   * @param table the target of a JSON query; empty for SQL
   */
  Plan explain(Call call, String query, String table, boolean analyze);

  /**
   * The statement with which a person adds an index; empty on engines where that is not the cure.
   */
  Optional<String> createIndex(Table table, List<Index.Key> keys);
}
