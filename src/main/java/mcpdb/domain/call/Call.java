package mcpdb.domain.call;

import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import mcpdb.domain.error.ToolException;

/**
 * One tool call in flight: its cancellation, and the trace of what it sent. Any thread may use it.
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

  private final Tracer tracer;
  private final CompletableFuture<Boolean> cancelled = new CompletableFuture<>();

  private volatile Supplier<String> progress = () -> "";

  public Call(Tracer tracer) {
    this.tracer = tracer;
  }

  public Tracer tracer() {
    return tracer;
  }

  /** Runs work under a lease of its own, which ends at its time limit or with this call. */
  public <T> T lease(Limits limits, Lease.Purpose purpose, Function<Lease, T> work) {
    return new Lease(this, limits, purpose).enforce(work);
  }

  /** How far the work has come, as in "5000 rows read"; empty where it cannot tell. */
  public String progress() {
    return progress.get();
  }

  /** Another thread asks the source, at any moment. */
  public void reportProgress(Supplier<String> source) {
    progress = source;
  }

  public void cancel() {
    cancelled.complete(true);
  }

  void onCancel(Runnable action) {
    var unused = cancelled.thenRun(action);
  }

  public void checkActive() {
    if (cancelled.isDone()) {
      throw ToolException.failed("the call was cancelled.");
    }
  }
}
