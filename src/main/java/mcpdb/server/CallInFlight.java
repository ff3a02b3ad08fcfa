package mcpdb.server;

import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import mcpdb.domain.call.Threads;
import mcpdb.json.Json;
import mcpdb.tool.Reply;
import mcpdb.tool.Toolbox;
import org.jspecify.annotations.Nullable;

/** A tool call from its arrival to its answer. */
final class CallInFlight {
  private final Toolbox.Invocation invocation;
  private final @Nullable Object progressToken;
  private final MessageWriter out;
  private volatile boolean withdrawn;
  private boolean over;
  private int seconds;

  CallInFlight(Toolbox.Invocation invocation, @Nullable Object progressToken, MessageWriter out) {
    this.invocation = invocation;
    this.progressToken = progressToken;
    this.out = out;
  }

  Map<String, Object> run() {
    Future<?> heartbeat =
        Threads.TIMER.scheduleAtFixedRate(
            () -> Threads.run(this::reportProgress), 1, 1, TimeUnit.SECONDS);
    Reply reply = invocation.run();
    heartbeat.cancel(false);
    synchronized (this) {
      over = true;
    }
    return Offering.callResult(reply);
  }

  /** Stops the call, which is then answered as failed. */
  void cancel() {
    invocation.cancel();
  }

  /** Stops a call that the client no longer wants; the protocol forbids answering it. */
  void withdraw() {
    withdrawn = true;
    cancel();
  }

  boolean isWithdrawn() {
    return withdrawn;
  }

  private synchronized void reportProgress() {
    if (progressToken != null && !over && !withdrawn) {
      seconds++;
      out.send(
          JsonRpcMessages.notification(
              "notifications/progress",
              Json.object(
                  "progressToken",
                  progressToken,
                  "progress",
                  seconds,
                  "message",
                  "Running for " + seconds + " s")));
    }
  }
}
