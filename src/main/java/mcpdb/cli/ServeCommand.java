package mcpdb.cli;

import java.io.InputStream;
import java.io.OutputStream;
import mcpdb.domain.LogSettings;
import mcpdb.domain.Threads;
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
    new McpDbServer(
            application.toolbox(), application.version(), out, () -> WarmUp.run(application))
        .serve(in);
    return 0;
  }
}
