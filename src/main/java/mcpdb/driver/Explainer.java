package mcpdb.driver;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import mcpdb.domain.call.Lease;
import mcpdb.domain.catalog.Index;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.catalog.TableName;

/** An engine that can show its plan for a read. */
public interface Explainer {
  /** The catalog's entries for those of a statement's names that stand for a table. */
  interface Tables {
    Map<TableName, Table> find(Collection<TableName> names);
  }

  /** The planner for one call. */
  Planner planner(Lease lease, Tables tables);

  /**
   * The statement with which a person adds an index; empty on engines where that is not the cure.
   */
  Optional<String> createIndex(Table table, List<Index.Key> keys);
}
