package mcpdb.engine.sql;

import java.io.IOException;
import java.util.List;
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

  /**
   * For {@code doctor}: each protection that was asked for and did not read back, as behind some
   * proxies.
   */
  default List<String> cautions() {
    return List.of();
  }

  /** The read that was sent last, for placing an error. */
  @Nullable Read current();
}
