package mcpdb.domain;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One tool call in flight: its deadline, its cancellation, and the trace of what it sent. The
 * calling thread uses it; any thread may stop it.
 */
public final class Call {
  /** Receives what a call did. */
  public interface Tracer {
    Tracer NONE = new Tracer() {};

    /** The connection and database that the call went to. */
    default void target(String label) {}

    /** A statement, command or request that was really sent. */
    default void sent(String statement, long nanos) {}
  }

  /** Work at the engine that a driver can end from another thread. Both methods may block. */
  public interface Running {
    /** Asks the engine to stop. */
    void cancel() throws Exception;

    /** Frees the calling thread when the engine does not answer, as by closing the socket. */
    void abort() throws Exception;
  }

  /** Ends the {@link Running} work of calls that are stopped or overdue. */
  public interface Supervisor {
    void watch(Call call, @Nullable Runnable heartbeat);

    void release(Call call);
  }

  private enum Stop {
    CANCELLED,
    EXPIRED
  }

  private final Tracer tracer;
  private final Supervisor supervisor;
  private final AtomicReference<@Nullable Stop> stop = new AtomicReference<>();
  private volatile Limits limits = Limits.DEFAULT;
  private volatile long deadline;
  private volatile boolean clockRuns;
  private volatile @Nullable Running running;
  private boolean urgent;

  public Call(Tracer tracer, Supervisor supervisor) {
    this.tracer = tracer;
    this.supervisor = supervisor;
  }

  /** Starts the clock. */
  public void begin(Limits callLimits) {
    limits = callLimits;
    resumeClock(TimeUnit.MILLISECONDS.toNanos(callLimits.queryTimeoutMillis()));
  }

  /** Stops the clock, since connecting has a limit of its own. Returns the nanoseconds left. */
  public long pauseClock() {
    clockRuns = false;
    return deadline - System.nanoTime();
  }

  public void resumeClock(long nanosLeft) {
    deadline = System.nanoTime() + nanosLeft;
    clockRuns = true;
  }

  public Limits limits() {
    return limits;
  }

  public Tracer tracer() {
    return tracer;
  }

  /** At least 1, because engines read 0 as no limit. */
  public long remainingMillis() {
    return Math.max(1, TimeUnit.NANOSECONDS.toMillis(deadline - System.nanoTime()));
  }

  public boolean isOverdue() {
    return clockRuns && System.nanoTime() - deadline > 0;
  }

  /** Marks a diagnosis, which must wait neither for a busy pool nor long for a lock. */
  public void markUrgent() {
    urgent = true;
  }

  public boolean isUrgent() {
    return urgent;
  }

  /**
   * How long the engine may wait for a lock. Queued behind DDL, a read would only lengthen the
   * queue.
   */
  public int lockTimeoutMillis() {
    return Math.min(limits.queryTimeoutMillis(), urgent ? 1000 : 5000);
  }

  /** Names the work to end if the call is stopped; null when it is over. */
  public void setRunning(@Nullable Running work) {
    running = work;
    if (work != null) {
      checkActive();
    }
  }

  public @Nullable Running running() {
    return running;
  }

  /** Runs part of this call on another thread, with a clock of its own. */
  public <T> T branch(Function<Call, T> work) {
    Call branch =
        new Call(
            new Tracer() {
              @Override
              public void sent(String statement, long nanos) {
                tracer.sent(statement, nanos);
              }
            },
            supervisor);
    branch.stop.set(stop.get());
    return branch.supervised(null, work);
  }

  /**
   * Runs the work while the supervisor watches this call. {@code heartbeat} runs once a second
   * meanwhile.
   */
  public <T> T supervised(@Nullable Runnable heartbeat, Function<Call, T> work) {
    supervisor.watch(this, heartbeat);
    try {
      return work.apply(this);
    } finally {
      supervisor.release(this);
    }
  }

  public void cancel() {
    stop.compareAndSet(null, Stop.CANCELLED);
  }

  public void expire() {
    stop.compareAndSet(null, Stop.EXPIRED);
  }

  public boolean isStopped() {
    return stop.get() != null;
  }

  /** Throws if the call was cancelled or ran out of time. */
  public void checkActive() {
    Stop reason = stop.get();
    if (reason == Stop.CANCELLED) {
      throw ToolException.failed("the call was cancelled.");
    }
    if (reason == Stop.EXPIRED) {
      throw timedOut();
    }
  }

  public ToolException lockTimedOut() {
    return new ToolException(
        ErrorKind.TIMED_OUT,
        "waited "
            + lockTimeoutMillis()
            + " ms for a lock that another session holds. Call diagnose with topic locks.");
  }

  public ToolException timedOut() {
    return new ToolException(
        ErrorKind.TIMED_OUT,
        "stopped at the limit of "
            + limits.queryTimeoutMillis()
            + " ms (DB_QUERY_TIMEOUT_MS). Narrow the read, or find the cause with explain_query or diagnose.");
  }
}
