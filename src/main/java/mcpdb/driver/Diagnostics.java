package mcpdb.driver;

import java.util.Optional;
import mcpdb.domain.call.Lease;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.health.Finding;
import mcpdb.domain.health.IndexUse;
import mcpdb.domain.health.Observed;
import mcpdb.domain.health.Session;
import mcpdb.domain.health.StatementLoad;
import mcpdb.domain.health.StoredObject;

/**
 * An engine's own data about its health. A missing right or extension gives an {@link
 * Finding#unchecked} finding, and a thing that the engine lacks an {@link Finding#absent} one.
 */
public interface Diagnostics {
  /** Other clients' sessions, and the gauge of connections. */
  Observed<Session> activity(Lease lease);

  /**
   * The sessions that wait for a lock, with {@code blockedBy} filled in, and those that they wait
   * for. Others may come too.
   */
  Observed<Session> locks(Lease lease);

  /** The statements with the most total time, at most twenty. */
  Observed<StatementLoad> slowQueries(Lease lease);

  /** The statement that has this id among the slow queries, also beyond the twenty. */
  default Optional<StatementLoad> statement(Lease lease, String id) {
    return slowQueries(lease).items().stream().filter(load -> load.id().equals(id)).findFirst();
  }

  /** Read counts. What the catalog shows, such as a duplicate index, is not found here. */
  Observed<IndexUse> indexUse(Lease lease);

  /** The largest objects, at most twenty, and the gauges of storage. */
  Observed<StoredObject> storage(Lease lease);

  /** Gauges of lag, and broken links. Empty without replication. */
  Observed<Void> replication(Lease lease);

  /** The statement with which a person drops an index. */
  String dropIndex(TableName table, String index);
}
