package mcpdb.engine.redis;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import mcpdb.domain.Call;
import mcpdb.domain.Endpoint;
import mcpdb.domain.ToolException;
import mcpdb.driver.LinkPool;
import mcpdb.validation.keyvalue.Command;

/** One server process, and the few links to it. */
final class Node {
  private static final int MOST_TRACED = 20;

  private final Endpoint endpoint;
  private final LinkPool<Link> links;

  /** {@code onNewLink} runs whenever the process behind the address may have become another. */
  Node(Connector connector, Endpoint endpoint, Runnable onNewLink) {
    this.endpoint = endpoint;
    links =
        new LinkPool<>(
            connector.at(endpoint),
            call -> {
              Link link = connector.open(call, endpoint);
              onNewLink.run();
              return link;
            });
  }

  Endpoint endpoint() {
    return endpoint;
  }

  Response send(Call call, Command command) {
    return send(call, List.of(command)).get(0);
  }

  /** One round trip. */
  List<Response> send(Call call, List<Command> commands) {
    return links.send(call, link -> exchange(call, link, commands));
  }

  private static List<Response> exchange(Call call, Link link, List<Command> commands)
      throws IOException {
    long start = System.nanoTime();
    try {
      return link.send(commands).get(call.remainingMillis(), TimeUnit.MILLISECONDS);
    } catch (TimeoutException e) {
      call.expire();
      throw new IOException(e);
    } catch (ExecutionException | CancellationException e) {
      if (e.getCause() instanceof ToolException worded) {
        throw worded;
      }
      throw new IOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw ToolException.failed("the call was interrupted.");
    } finally {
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
