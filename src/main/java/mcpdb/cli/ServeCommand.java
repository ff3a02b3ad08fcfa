package mcpdb.cli;

import java.io.InputStream;
import java.io.OutputStream;
import mcpdb.connection.DriverProvider;
import mcpdb.domain.LogSettings;
import mcpdb.domain.Threads;
import mcpdb.domain.ToolException;
import mcpdb.server.McpDbServer;

/** Serves MCP until the input ends. */
final class ServeCommand {
  private ServeCommand() {}

  static int run(Application application, InputStream in, OutputStream out) {
    LogSettings log = application.settings().log();
    if (log.port().isPresent()) {
      Threads.start(
          "viewer",
          () ->
              ViewerCommand.open(
                  application.log().orElseThrow().source(),
                  log.port().get(),
                  log.token(),
                  System.err));
    }
    new McpDbServer(application.toolbox(), application.version(), out, () -> warmUp(application))
        .serve(in);
    return 0;
  }

  /**
   * A model takes seconds over its first call, which is time enough to connect and load the code.
   */
  private static void warmUp(Application application) {
    try {
      DriverProvider drivers = application.drivers();
      application
          .toolbox()
          .supervise(
              call ->
                  drivers.lend(
                      drivers.resolve("", ""),
                      call,
                      lease -> {
                        lease.driver().warmUp(call);
                        return lease;
                      }));
    } catch (ToolException e) {
      // The first real call meets the same failure, and has someone to tell.
    }
  }
}
