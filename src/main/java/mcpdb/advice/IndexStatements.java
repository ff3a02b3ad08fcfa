package mcpdb.advice;

import java.util.List;
import java.util.Optional;
import mcpdb.domain.Index;
import mcpdb.domain.TableName;

/**
 * An engine's wording of the statement that adds an index; empty where an index is not the cure.
 */
public interface IndexStatements {
  Optional<String> create(TableName table, List<Index.Key> keys);
}
