package mcpdb.advice;

import java.util.List;
import java.util.Optional;
import mcpdb.domain.catalog.Index;
import mcpdb.domain.catalog.Table;

/**
 * An engine's wording of the statement that adds an index; empty where an index is not the cure.
 */
public interface IndexStatements {
  Optional<String> create(Table table, List<Index.Key> keys);
}
