package mcpdb.driver;

import java.util.List;
import java.util.Optional;
import mcpdb.domain.call.Lease;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.health.Checked;
import mcpdb.domain.health.Examination;
import mcpdb.domain.health.Finding;
import mcpdb.domain.health.StatementLoad;

/**
 * An engine's own data about its health. A missing right or extension gives an {@link
 * Finding#unchecked} finding, and a thing that the engine lacks an {@link Finding#absent} one.
 */
public interface Diagnostics {
  /**
   * Runs the checks of the topics, in few round trips. One that fails does not cost the others.
   * What the catalog shows, such as a duplicate index, is not found here.
   */
  List<Checked> examine(Lease lease, Examination wanted);

  /** The statement that has this id among the slow queries, however light it is. */
  default Optional<StatementLoad> statement(Lease lease, String id) {
    return Checked.items(examine(lease, Examination.ofStatements(List.of(id))), StatementLoad.class)
        .stream()
        .filter(load -> load.id().equals(id))
        .findFirst();
  }

  /** Whether the catalog holds indexes that can be judged. */
  default boolean hasIndexes() {
    return true;
  }

  /** Whether the checks of tables, indexes and statements cover only the selected database. */
  default boolean keepsToOneDatabase() {
    return false;
  }

  /** The statement with which a person drops an index. */
  String dropIndex(TableName table, String index);
}
