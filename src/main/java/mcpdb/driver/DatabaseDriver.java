package mcpdb.driver;

import java.util.Collection;
import java.util.List;
import mcpdb.domain.call.Deferred;
import mcpdb.domain.call.Lease;
import mcpdb.domain.catalog.Catalog;
import mcpdb.domain.catalog.CatalogRequest;
import mcpdb.domain.catalog.Database;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.health.Account;
import mcpdb.domain.rows.RowSink;

/**
 * What every engine can do, for one target. Safe for concurrent calls. Every method that takes a
 * query validates it first, traces what it sends, and fails with a {@link ToolException}.
 */
public interface DatabaseDriver extends AutoCloseable {
  /**
   * The product and its version. It asks the server each time, so it proves that the target can be
   * used.
   */
  String version(Lease lease);

  List<Database> databases(Lease lease);

  /** Reads the live catalog; nothing is remembered between calls. */
  Catalog catalog(Lease lease, CatalogRequest request);

  /**
   * Reads up to one more than the sink's {@code maxRows} from a table.
   *
   * @param spread whether to draw from across the table, where that is cheap, and not from its
   *     start
   */
  void sample(Lease lease, Table table, boolean spread, RowSink sink);

  /** Makes reads that do not depend on one another, in as few round trips as the engine allows. */
  default void readAll(Lease lease, Collection<? extends Deferred<?>> reads) {
    Deferred.makeAll(lease, reads);
  }

  Diagnostics diagnostics();

  Account account(Lease lease);

  /** An identifier as the engine's language needs it: quoted only if it has to be. */
  default String quote(String identifier) {
    return identifier;
  }

  /**
   * Loads code and opens a connection ahead of the first call. It reads none of the user's data.
   */
  default void warmUp(Lease lease) {}

  @Override
  void close();
}
