package mcpdb.advice;

import java.util.List;
import java.util.Optional;
import mcpdb.domain.Index;
import mcpdb.domain.Table;

/**
 * An engine's wording of the statement that adds an index; empty where an index is not the cure.
 */
public interface IndexStatements {
  Optional<String> create(Table table, List<Index.Key> keys);
}
