package mcpdb.testing;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;
import mcpdb.domain.call.Threads;

/**
 * One direction of a slow link: each step happens when it is due, in order, and none waits for the
 * latency of the one before.
 */
final class DelayLine {
  private final ExecutorService steps =
      Executors.newSingleThreadExecutor(work -> Threads.daemon("delay-line", work));
  private final long readyAt;
  private final LongSupplier delayNanos;
  private boolean delayed;

  /** Nothing sets out before {@code readyAt}, a time by {@link System#nanoTime}. */
  DelayLine(long readyAt, LongSupplier delayNanos) {
    this.readyAt = readyAt;
    this.delayNanos = delayNanos;
  }

  void pass(Runnable step) {
    long delay = delayNanos.getAsLong();
    delayed |= delay > 0;
    if (!delayed) {
      // A slow reader then holds the writer back, as it does without a proxy.
      step.run();
      return;
    }
    long due = Math.max(System.nanoTime(), readyAt) + delay;
    steps.execute(
        () -> {
          while (due - System.nanoTime() > 0) {
            LockSupport.parkNanos(due - System.nanoTime());
          }
          step.run();
        });
  }

  void end(Runnable last) {
    pass(last);
    steps.shutdown();
  }
}
