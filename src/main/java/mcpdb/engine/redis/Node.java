package mcpdb.engine.redis;

import static java.util.stream.Collectors.joining;

import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import mcpdb.domain.Call;
import mcpdb.domain.Endpoint;
import mcpdb.domain.ToolException;
import mcpdb.driver.Connecting;
import mcpdb.validation.keyvalue.Command;

/** One server process, and the few links to it. */
final class Node {
  private static final int MOST_LINKS = 3;
  private static final int MOST_TRACED = 20;

  private final Connector connector;
  private final Endpoint endpoint;
  private final Deque<Link> idle = new ConcurrentLinkedDeque<>();
  private final Semaphore turns = new Semaphore(MOST_LINKS, true);
  private final Runnable onNewLink;

  /** {@code onNewLink} runs whenever the process behind the address may have become another. */
  Node(Connector connector, Endpoint endpoint, Runnable onNewLink) {
    this.connector = connector;
    this.endpoint = endpoint;
    this.onNewLink = onNewLink;
  }

  Endpoint endpoint() {
    return endpoint;
  }

  Response send(Call call, Command command) {
    return send(call, List.of(command)).get(0);
  }

  /** One round trip, tried once more on a new link if the first is dead. */
  List<Response> send(Call call, List<Command> commands) {
    boolean queued = !call.isUrgent();
    try {
      while (queued && !turns.tryAcquire(25, TimeUnit.MILLISECONDS)) {
        call.checkActive();
      }
      try {
        Link kept = idle.poll();
        Optional<List<Response>> responses =
            exchange(call, kept == null ? open(call) : kept, commands);
        return responses.isPresent()
            ? responses.get()
            : exchange(call, open(call), commands)
                .orElseThrow(() -> Connecting.lost(connector.at(endpoint)));
      } finally {
        turns.release(queued ? 1 : 0);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw ToolException.failed("the call was interrupted.");
    }
  }

  private Link open(Call call) {
    Link link = connector.open(call, endpoint);
    onNewLink.run();
    return link;
  }

  /** Empty if the link broke. */
  private Optional<List<Response>> exchange(Call call, Link link, List<Command> commands)
      throws InterruptedException {
    boolean sound = false;
    long start = System.nanoTime();
    try {
      CompletableFuture<List<Response>> answered = link.send(commands);
      // The server cannot be asked to stop a command. Closing the link drops whatever it has yet to
      // run or send.
      call.setRunning(
          new Call.Running() {
            @Override
            public void cancel() {
              answered.cancel(false);
            }

            @Override
            public void abort() {
              cancel();
            }
          });
      List<Response> responses = answered.get(call.remainingMillis(), TimeUnit.MILLISECONDS);
      sound = true;
      return Optional.of(responses);
    } catch (TimeoutException | ExecutionException | CancellationException e) {
      if (e.getCause() instanceof ToolException worded) {
        throw worded;
      }
      if (e instanceof TimeoutException) {
        call.expire();
      }
      // What has stalled or broken one link has most likely done so to the others.
      for (Link other = idle.poll(); other != null; other = idle.poll()) {
        other.close();
      }
      call.checkActive();
      return Optional.empty();
    } finally {
      call.setRunning(null);
      if (sound && link.isReusable() && idle.size() < MOST_LINKS) {
        idle.push(link);
      } else {
        link.close();
      }
      call.tracer().sent(trace(commands), System.nanoTime() - start);
    }
  }

  private static String trace(List<Command> commands) {
    return commands.stream().limit(MOST_TRACED).map(Command::toString).collect(joining("\n"))
        + (commands.size() > MOST_TRACED
            ? "\nand " + (commands.size() - MOST_TRACED) + " more like these"
            : "");
  }
}
