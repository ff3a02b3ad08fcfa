package mcpdb.domain.call;

import static java.util.Objects.requireNonNull;

import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.mask.Masks;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A call's use of one database, with the limits and the deadline of that database's profile. When
 * the call is cancelled or the deadline passes, the lease ends the work that is running under it.
 */
public final class Lease {
  /** What the database is used for. No purpose can take all the connections of a later one. */
  public enum Purpose {
    /** A read that goes to a file, which may be long and must stream whatever its row cap. */
    EXPORT,
    READ,
    /** Must wait neither behind reads nor long for a lock, which may be what it is about. */
    DIAGNOSIS,
    /** Stops the statement of another lease. */
    CANCELLATION
  }

  /** Work at the engine that another thread can end. Both methods may block. */
  public interface Running {
    /** Asks the engine to stop. */
    void cancel() throws Exception;

    /** Frees the calling thread when the engine does not answer, as by closing the socket. */
    void abort() throws Exception;
  }

  /** The longest that a read waits for a lock. */
  public static final int LOCK_MILLIS = 5000;

  private static final Logger LOG = LoggerFactory.getLogger(Lease.class);

  private static final int MILLIS_BETWEEN_CANCELS = 170;
  private static final int MILLIS_BEFORE_ABORT = 500;

  private final Call call;
  private final Limits limits;
  private final Purpose purpose;
  private final CompletableFuture<Boolean> stopped = new CompletableFuture<>();
  private volatile long deadline;
  private volatile boolean aborted;
  private volatile @Nullable Running running;
  private final Queue<Runnable> atEnd = new ConcurrentLinkedQueue<>();
  private @Nullable Future<?> alarm;

  /** Nothing watches the deadline of a lease that does not come from {@link Call#lease}. */
  public Lease(Call call, Limits limits, Purpose purpose) {
    this.call = call;
    this.limits = limits;
    this.purpose = purpose;
    this.deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(limits.queryTimeoutMillis());
  }

  <T> T enforce(Function<Lease, T> work) {
    call.onCancel(this::stop);
    setAlarm();
    try {
      return work.apply(this);
    } finally {
      atEnd.forEach(Runnable::run);
      requireNonNull(alarm).cancel(false);
    }
  }

  /**
   * Puts off work, which must not throw, until this lease ends. Returns false if it has no such
   * end.
   */
  public boolean putOff(Runnable work) {
    return alarm != null && atEnd.add(work);
  }

  private void setAlarm() {
    alarm = Threads.after(remainingMillis() + 1, this::stop);
  }

  public Call call() {
    return call;
  }

  public Limits limits() {
    return limits;
  }

  public Masks masks() {
    return limits.masks();
  }

  public Purpose purpose() {
    return purpose;
  }

  public boolean isDiagnosis() {
    return purpose == Purpose.DIAGNOSIS;
  }

  /** Records what was sent at {@code startNanos} and has now been answered. */
  public void trace(String sent, long startNanos) {
    call.tracer().sent(sent, System.nanoTime() - startNanos);
  }

  /** Stops the clock for connecting, which has a limit of its own. */
  public <T> T offTheClock(Supplier<T> connecting) {
    boolean watched = alarm != null && alarm.cancel(false);
    long start = System.nanoTime();
    long before = deadline;
    try {
      return connecting.get();
    } finally {
      deadline = before + System.nanoTime() - start;
      if (watched) {
        setAlarm();
      }
    }
  }

  /** At least 1, because engines read 0 as no limit. */
  public long remainingMillis() {
    return Math.max(1, TimeUnit.NANOSECONDS.toMillis(deadline - System.nanoTime()));
  }

  public boolean isOverdue() {
    return System.nanoTime() - deadline > 0;
  }

  /**
   * How long the engine may wait for a lock. Queued behind DDL, a read only lengthens the queue.
   */
  public int lockTimeoutMillis() {
    return Math.min(limits.queryTimeoutMillis(), isDiagnosis() ? 1000 : LOCK_MILLIS);
  }

  /** Waits until the future is done, in whichever way, or this lease is stopped. */
  public void await(CompletableFuture<?> future) {
    CompletableFuture.anyOf(future, stopped).handle((result, failure) -> true).join();
  }

  /** Names the work to end if the lease is stopped; null when it is over. */
  public void setRunning(@Nullable Running work) {
    running = work;
    if (work != null) {
      checkActive();
    }
  }

  /** Ends the lease: as cancelled if its call is, and otherwise as out of time. */
  public void stop() {
    if (stopped.complete(true)) {
      Threads.run(this::cancelRunning);
      var unused = Threads.after(MILLIS_BEFORE_ABORT, this::abortRunning);
    }
  }

  /** The request is repeated, in case it overtook the statement. */
  private void cancelRunning() {
    Running work = running;
    if (work != null && !aborted) {
      try {
        work.cancel();
      } catch (Exception e) {
        LOG.debug("Cannot cancel", e);
      }
      var unused = Threads.after(MILLIS_BETWEEN_CANCELS, this::cancelRunning);
    }
  }

  private void abortRunning() {
    Running work = running;
    if (work != null) {
      aborted = true;
      var unused = Threads.after(MILLIS_BEFORE_ABORT, this::abortRunning);
      try {
        work.abort();
      } catch (Exception e) {
        LOG.debug("Cannot abort", e);
      }
    }
  }

  public boolean isStopped() {
    return stopped.isDone();
  }

  /** Whether the engine answered neither the work nor the requests to stop it. */
  public boolean wasAborted() {
    return aborted;
  }

  /** Throws if the call was cancelled or the lease ran out of time. */
  public void checkActive() {
    if (isStopped()) {
      call.checkActive();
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
    return timedOut(". Narrow the read, or find the cause with explain_query or diagnose.");
  }

  /** {@code cause} continues the sentence that names the limit. */
  public ToolException timedOut(String cause) {
    return new ToolException(
        ErrorKind.TIMED_OUT,
        "stopped at the limit of "
            + limits.queryTimeoutMillis()
            + " ms ("
            + limits.timeoutSetting()
            + ")"
            + cause);
  }
}
