package mcpdb.server;

import java.util.Map;
import java.util.function.Supplier;

/** A request from its arrival to its answer. It can be cancelled before its work has begun. */
final class PendingRequest {
  final Object id;
  final String method;
  final Map<String, Object> params;

  private volatile Runnable stop = () -> {};
  private volatile Supplier<String> progress = () -> "";
  private volatile boolean cancelled;
  private boolean closed;

  PendingRequest(Object id, String method, Map<String, Object> params) {
    this.id = id;
    this.method = method;
    this.params = params;
  }

  void onCancel(Runnable stop) {
    this.stop = stop;
    if (cancelled) {
      stop.run();
    }
  }

  void reportProgress(Supplier<String> source) {
    progress = source;
  }

  String progress() {
    return progress.get();
  }

  void cancel() {
    cancelled = true;
    stop.run();
  }

  /** Lets nothing more be said about the request, and returns whether it was still open. */
  synchronized boolean close() {
    boolean wasOpen = !closed;
    closed = true;
    return wasOpen;
  }

  synchronized void ifOpen(Runnable report) {
    if (!closed) {
      report.run();
    }
  }
}
