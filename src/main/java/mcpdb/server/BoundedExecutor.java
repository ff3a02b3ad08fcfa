package mcpdb.server;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Executor;
import mcpdb.domain.call.Threads;

/**
 * Runs a limited number of tasks at once on the shared workers; the others wait their turn. A fixed
 * pool would start all of its threads for a client that sends one call at a time.
 */
final class BoundedExecutor implements Executor {
  private final Queue<Runnable> waiting = new ArrayDeque<>();
  private final int limit;
  private int running;

  BoundedExecutor(int limit) {
    this.limit = limit;
  }

  @Override
  public synchronized void execute(Runnable task) {
    if (running == limit) {
      waiting.add(task);
      return;
    }
    running++;
    Threads.run(
        () -> {
          try {
            task.run();
          } finally {
            release();
          }
        });
  }

  synchronized boolean isIdle() {
    return running == 0;
  }

  private synchronized void release() {
    running--;
    if (!waiting.isEmpty()) {
      execute(waiting.remove());
    }
  }
}
