package mcpdb.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.OutputStream;
import mcpdb.connection.DriverProvider;
import mcpdb.domain.call.Lease;
import mcpdb.server.McpDbServer;

/**
 * A model takes seconds over its first call, which is time enough to connect, and to load and
 * compile the code. No query is sent.
 */
final class WarmUp {
  private static final int ROUNDS = 250;

  private static final String REQUESTS =
      """
      {"id":1,"method":"tools/call","params":{"name":"list_connections","arguments":{}}}
      {"id":2,"method":"tools/call","params":{"name":"run_query","arguments":{"query":";"}}}
      """;

  private WarmUp() {}

  static void run(Application application) {
    DriverProvider drivers = application.drivers();
    try {
      application
          .toolbox()
          .supervise(
              call ->
                  drivers.lend(
                      drivers.resolve("", ""),
                      call,
                      Lease.Purpose.READ,
                      db -> {
                        db.driver().warmUp(db.lease());
                        return db;
                      }));
    } catch (RuntimeException e) {
      // The first real call meets the same failure, and has someone to tell.
    }
    McpDbServer twin =
        new McpDbServer(application.toolbox().unobserved(), application.version(), "", () -> {});
    for (int round = 0; round < ROUNDS; round++) {
      twin.serve(
          new ByteArrayInputStream(REQUESTS.getBytes(UTF_8)), OutputStream.nullOutputStream());
    }
  }
}
