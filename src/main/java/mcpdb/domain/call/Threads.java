package mcpdb.domain.call;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Background threads, none of which keeps the process alive. */
public final class Threads {
  public static final ExecutorService WORKERS =
      Executors.newCachedThreadPool(work -> daemon("worker", work));

  /** Its one thread only starts work elsewhere, so nothing that blocks can hold up a deadline. */
  public static final ScheduledExecutorService TIMER = timer();

  private Threads() {}

  private static ScheduledExecutorService timer() {
    ScheduledThreadPoolExecutor timer =
        new ScheduledThreadPoolExecutor(1, work -> daemon("timer", work));
    timer.setRemoveOnCancelPolicy(true);
    return timer;
  }

  public static void run(Runnable work) {
    WORKERS.execute(work);
  }

  public static Future<?> after(long millis, Runnable work) {
    return TIMER.schedule(() -> run(work), millis, TimeUnit.MILLISECONDS);
  }

  public static Thread daemon(String name, Runnable work) {
    Thread thread = new Thread(work, name);
    thread.setDaemon(true);
    return thread;
  }

  /** Waits until the condition holds or the time is up, and returns the condition. */
  public static boolean await(long millis, BooleanSupplier condition) {
    long end = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis);
    while (!condition.getAsBoolean() && System.nanoTime() - end < 0) {
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
    }
    return condition.getAsBoolean();
  }
}
