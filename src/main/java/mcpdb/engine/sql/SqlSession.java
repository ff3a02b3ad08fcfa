package mcpdb.engine.sql;

import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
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

  /** False where the engine's read-only mode was asked for and did not read back. */
  default boolean holdsReadOnly() {
    return true;
  }

  /** False where the engine's time limit did not. */
  default boolean holdsTimeLimit() {
    return true;
  }

  /** For {@code doctor}: each protection that was asked for and did not read back. */
  default List<String> cautions() {
    return Stream.of(
            holdsReadOnly()
                ? ""
                : "WARNING: read-only mode does not hold on this connection, as behind some proxies, so only statements that reach no stored function run",
            holdsTimeLimit()
                ? ""
                : "WARNING: the server does not keep the time limit on this connection, so a statement runs on if this process or the link freezes")
        .filter(line -> !line.isEmpty())
        .toList();
  }

  /** The read that was sent last, for placing an error. */
  @Nullable Read current();
}
