package mcpdb.tool;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import mcpdb.domain.Call;
import mcpdb.domain.Threads;
import org.jspecify.annotations.Nullable;

/**
 * Ends calls that were cancelled or are overdue. The engine is asked to stop, again and again in
 * case the request overtook the statement; if the call still has not returned, its connection is
 * cut.
 */
final class Watchdog implements Call.Supervisor {
  private static final long TICK = TimeUnit.MILLISECONDS.toNanos(25);
  private static final int TICKS_BETWEEN_CANCELS = 8;
  private static final int TICKS_BEFORE_ABORT = 20;
  private static final int TICKS_BETWEEN_BEATS = 40;
  private static final int TICKS_BEFORE_SLEEP = 200;

  private interface Action {
    void run() throws Exception;
  }

  /** Only the watchdog's thread touches the counts. */
  private static final class Watch {
    final @Nullable Runnable heartbeat;
    int ticks;
    int ticksStopped;

    Watch(@Nullable Runnable heartbeat) {
      this.heartbeat = heartbeat;
    }
  }

  private final Map<Call, Watch> calls = new ConcurrentHashMap<>();
  private final Executor helpers =
      Executors.newCachedThreadPool(work -> Threads.daemon("cancel", work));
  private final Thread thread = Threads.daemon("watchdog", this::patrol);
  private volatile boolean asleep = true;

  Watchdog() {
    thread.start();
  }

  @Override
  public void watch(Call call, @Nullable Runnable heartbeat) {
    calls.put(call, new Watch(heartbeat));
    if (asleep) {
      LockSupport.unpark(thread);
    }
  }

  @Override
  public void release(Call call) {
    calls.remove(call);
  }

  /** Cancels every call, and waits briefly for them to end. */
  void stopAll() {
    calls.keySet().forEach(Call::cancel);
    Threads.await(1000, calls::isEmpty);
  }

  private void patrol() {
    for (int idleTicks = 0; ; idleTicks = calls.isEmpty() ? idleTicks + 1 : 0) {
      asleep = idleTicks > TICKS_BEFORE_SLEEP;
      if (asleep && calls.isEmpty()) {
        LockSupport.park();
      } else {
        LockSupport.parkNanos(TICK);
      }
      try {
        calls.forEach(this::inspect);
      } catch (OutOfMemoryError e) {
        // A call's result has filled the heap, and that call is about to fail. The others still
        // need watching.
      }
    }
  }

  private void inspect(Call call, Watch watch) {
    if (call.isOverdue()) {
      call.expire();
    }
    if (call.isStopped()) {
      Call.Running running = call.running();
      int tick = watch.ticksStopped++;
      if (running != null && tick % TICKS_BETWEEN_CANCELS == 0 && tick < TICKS_BEFORE_ABORT) {
        attempt(running::cancel);
      } else if (running != null && tick > 0 && tick % TICKS_BEFORE_ABORT == 0) {
        attempt(running::abort);
      }
    } else if (watch.heartbeat != null && ++watch.ticks % TICKS_BETWEEN_BEATS == 0) {
      helpers.execute(watch.heartbeat);
    }
  }

  private void attempt(Action action) {
    helpers.execute(
        () -> {
          try {
            action.run();
          } catch (Exception e) {
            // The work has ended by itself, or the next step will end it.
          }
        });
  }
}
