package mcpdb.driver;

import mcpdb.domain.Call;
import mcpdb.domain.IndexUse;
import mcpdb.domain.Observed;
import mcpdb.domain.Session;
import mcpdb.domain.StatementLoad;
import mcpdb.domain.StoredObject;
import mcpdb.domain.TableName;

/**
 * An engine's own data about its health. A missing right or extension gives an {@link
 * Finding#unchecked} finding, and a thing that the engine lacks an {@link Finding#absent} one.
 */
public interface Diagnostics {
  /** Other clients' sessions, and the gauge of connections. */
  Observed<Session> activity(Call call);

  /**
   * The sessions that wait for a lock, with {@code blockedBy} filled in, and those that they wait
   * for. Others may come too.
   */
  Observed<Session> locks(Call call);

  /** The statements with the most total time, at most twenty. */
  Observed<StatementLoad> slowQueries(Call call);

  /** Read counts. What the catalog shows, such as a duplicate index, is not found here. */
  Observed<IndexUse> indexUse(Call call);

  /** The largest objects, at most twenty, and the gauges of storage. */
  Observed<StoredObject> storage(Call call);

  /** Gauges of lag, and broken links. Empty without replication. */
  Observed<Void> replication(Call call);

  /** The statement with which a person drops an index. */
  String dropIndex(TableName table, String index);
}
