package mcpdb.engine.redis;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.TimeoutException;
import mcpdb.domain.call.Lease;
import mcpdb.domain.target.Endpoint;
import mcpdb.driver.ConnectionPool;
import mcpdb.validation.keyvalue.Command;

/** One server process, and the few connections to it. */
record Node(Endpoint endpoint, ConnectionPool<NodeConnection> pool) {
  private static final int MOST_TRACED = 20;

  Response send(Lease lease, Command command) {
    return send(lease, List.of(command)).get(0);
  }

  /** One round trip. */
  List<Response> send(Lease lease, List<Command> commands) {
    return pool.use(
        lease,
        connection -> {
          long start = System.nanoTime();
          try {
            return connection.send(commands, lease.remainingMillis());
          } catch (TimeoutException e) {
            lease.stop();
            throw new IOException(e);
          } finally {
            lease.trace(trace(commands), start);
          }
        });
  }

  private static String trace(List<Command> commands) {
    return commands.stream().limit(MOST_TRACED).map(Command::toString).collect(joining("\n"))
        + (commands.size() > MOST_TRACED
            ? "\nand " + (commands.size() - MOST_TRACED) + " more like these"
            : "");
  }
}
