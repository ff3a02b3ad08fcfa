package mcpdb.engine.sql;

import java.io.IOException;
import mcpdb.domain.call.Lease;
import mcpdb.driver.EngineConnection;
import org.jspecify.annotations.Nullable;

/** One connection to a SQL engine, with all that is known about its state. */
public interface SqlSession extends EngineConnection {
  /**
   * Read-only layer two. Runs the reads in order, in one snapshot, under the engine's own read-only
   * mode and the lease's limits, and leaves no transaction open, whether it returns or throws. It
   * trusts nothing that layer one checked.
   */
  void run(Lease lease, Batch batch) throws IOException;

  /** The read that was sent last, for placing an error. */
  @Nullable Read current();
}
