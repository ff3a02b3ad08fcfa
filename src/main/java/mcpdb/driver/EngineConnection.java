package mcpdb.driver;

import mcpdb.domain.call.Lease;

/** One connection and its state. One lease uses it at a time; any thread may end its work. */
public interface EngineConnection extends Lease.Running, AutoCloseable {
  /** False once its state is in doubt, so that it is closed and not lent again. */
  boolean isReusable();

  /**
   * False where {@link #cancel} only hangs up, so that a slow read cannot be told from a lost link.
   */
  default boolean confirmsCancel() {
    return false;
  }

  /** Hanging up is how most protocols stop a request. */
  @Override
  default void cancel() throws Exception {
    abort();
  }

  @Override
  default void abort() throws Exception {
    close();
  }

  @Override
  void close();
}
