package mcpdb.engine.redis;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import mcpdb.domain.call.Lease;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.target.Endpoint;
import mcpdb.driver.ConnectionPool;
import mcpdb.driver.DriverSettings;
import mcpdb.driver.IdleConnections;
import mcpdb.validation.keyvalue.Command;

/** One server process, and the few links to it. */
final class Node {
  private static final int MOST_TRACED = 20;

  private final Endpoint endpoint;
  private final ConnectionPool<NodeConnection> links;

  /** {@code onNewLink} runs whenever the process behind the address may have become another. */
  Node(Connector connector, DriverSettings settings, Endpoint endpoint, Runnable onNewLink) {
    this.endpoint = endpoint;
    links =
        new ConnectionPool<>(
            connector.at(endpoint),
            settings,
            new IdleConnections<>(
                lease -> {
                  NodeConnection link = connector.open(lease, endpoint);
                  onNewLink.run();
                  return link;
                }));
  }

  Endpoint endpoint() {
    return endpoint;
  }

  Response send(Lease lease, Command command) {
    return send(lease, List.of(command)).get(0);
  }

  /** One round trip. */
  List<Response> send(Lease lease, List<Command> commands) {
    return links.use(lease, link -> exchange(lease, link, commands));
  }

  private static List<Response> exchange(Lease lease, NodeConnection link, List<Command> commands)
      throws IOException {
    long start = System.nanoTime();
    try {
      return link.send(commands).get(lease.remainingMillis(), TimeUnit.MILLISECONDS);
    } catch (TimeoutException e) {
      lease.stop();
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
      lease.trace(trace(commands), start);
    }
  }

  private static String trace(List<Command> commands) {
    return commands.stream().limit(MOST_TRACED).map(Command::toString).collect(joining("\n"))
        + (commands.size() > MOST_TRACED
            ? "\nand " + (commands.size() - MOST_TRACED) + " more like these"
            : "");
  }

  void close() {
    links.close();
  }
}
