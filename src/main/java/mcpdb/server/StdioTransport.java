package mcpdb.server;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import mcpdb.domain.call.Threads;
import org.jspecify.annotations.Nullable;

/**
 * Reads lines and runs the work that they bring, concurrently.
 *
 * <p>Handing a call to another thread costs much of a fast query's time, so the thread that read a
 * call runs it. If it is still busy a tick later, another thread takes over the reading.
 */
final class StdioTransport {
  private static final long TICK = TimeUnit.MILLISECONDS.toNanos(2);
  private static final int TICKS_BEFORE_SLEEP = 100;
  private static final int MAX_RUNNING = 256;

  /** Takes a line on the reading thread, and returns what remains to be done if that can block. */
  interface Receiver {
    @Nullable Runnable receive(LineReader.Line line);
  }

  private final LineReader lines;
  private final Receiver receiver;
  private final Executor threads =
      Executors.newCachedThreadPool(work -> Threads.daemon("call", work));
  private final Queue<Runnable> backlog = new ArrayDeque<>();
  private final Thread supervisor = Thread.currentThread();

  /** The number of the call that the reading thread is busy with, or 0. */
  private final AtomicLong busyWith = new AtomicLong();

  private final AtomicLong callCount = new AtomicLong();
  private int running;
  private volatile boolean asleep;
  private volatile boolean ended;

  StdioTransport(InputStream in, Receiver receiver) {
    this.lines = new LineReader(in);
    this.receiver = receiver;
  }

  /**
   * Returns at the end of input, perhaps with work still running. It must run on the thread that
   * made the transport.
   */
  void run() {
    threads.execute(this::read);
    long seen = 0;
    int quietTicks = 0;
    while (!ended) {
      asleep = quietTicks > TICKS_BEFORE_SLEEP;
      if (asleep && busyWith.get() == 0) {
        LockSupport.park();
      } else {
        LockSupport.parkNanos(TICK);
      }
      long count = callCount.get();
      if (count == seen && seen != 0 && busyWith.compareAndSet(seen, 0)) {
        threads.execute(this::read);
      }
      quietTicks = count == seen ? quietTicks + 1 : 0;
      seen = count;
    }
  }

  synchronized boolean isIdle() {
    return running == 0;
  }

  private void read() {
    try {
      for (LineReader.Line line = lines.next(); line != null; line = lines.next()) {
        Runnable work = receiver.receive(line);
        if (work != null && admit(work) && !runOrHandOver(work)) {
          return;
        }
      }
    } catch (IOException | RuntimeException | Error e) {
      System.err.println("mcp-db-server: cannot read further input: " + e.getClass().getName());
    }
    ended = true;
    LockSupport.unpark(supervisor);
  }

  /** Returns false if another thread has taken over the reading. */
  private boolean runOrHandOver(Runnable work) {
    if (lines.hasMore()) {
      threads.execute(() -> drain(work));
      return true;
    }
    long number = callCount.incrementAndGet();
    busyWith.set(number);
    if (asleep) {
      LockSupport.unpark(supervisor);
    }
    drain(work);
    return busyWith.compareAndSet(number, 0);
  }

  private void drain(Runnable first) {
    for (Runnable work = first; work != null; work = nextWaiting()) {
      work.run();
    }
  }

  private synchronized boolean admit(Runnable work) {
    if (running == MAX_RUNNING) {
      backlog.add(work);
      return false;
    }
    running++;
    return true;
  }

  private synchronized @Nullable Runnable nextWaiting() {
    Runnable work = backlog.poll();
    running -= work == null ? 1 : 0;
    return work;
  }
}
