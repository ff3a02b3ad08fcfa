package mcpdb.driver;

import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import mcpdb.domain.call.Lease;
import mcpdb.domain.error.ToolException;

/**
 * Lets a few reads at a time reach one server, which also bounds how many answers are in memory.
 */
public final class Turns {
  public static final int AT_ONCE = 3;
  private static final int POLL_MILLIS = 25;

  private final Semaphore free = new Semaphore(AT_ONCE, true);

  /**
   * Waits for a turn until the call is stopped. A diagnosis takes none, since the reads ahead of it
   * may be what it is about.
   */
  public <T> T take(Lease lease, Supplier<T> read) {
    if (lease.isDiagnosis()) {
      return read.get();
    }
    try {
      do {
        lease.checkActive();
      } while (!free.tryAcquire(POLL_MILLIS, TimeUnit.MILLISECONDS));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw ToolException.failed("the call was cancelled.");
    }
    try {
      return read.get();
    } finally {
      free.release();
    }
  }
}
