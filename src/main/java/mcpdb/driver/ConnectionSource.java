package mcpdb.driver;

import mcpdb.domain.call.Lease;

/** Keeps one target's connections. Only a {@link ConnectionPool} calls it. */
public interface ConnectionSource<C extends EngineConnection> extends AutoCloseable {
  /** An idle connection, or else a new one. */
  C borrow(Lease lease);

  void release(C connection, boolean reusable);

  /** Closes idle connections until at most this many are open, and keeps no more from then on. */
  void resize(int connections);

  /** Closes every idle connection, since what has broken one has most likely broken the others. */
  void dropIdle();

  /**
   * The connections that its client library holds besides those that are lent, as for monitoring.
   */
  default int overhead() {
    return 0;
  }

  /** False where the library closes only all of its connections at once. */
  default boolean shrinksWhileBusy() {
    return true;
  }

  @Override
  void close();
}
