package mcpdb.cli;

import java.io.InputStream;
import java.io.OutputStream;
import mcpdb.calllog.LogSettings;
import mcpdb.domain.call.Threads;
import mcpdb.server.McpDbServer;

/** Serves MCP until the input ends. */
final class ServeCommand {
  private ServeCommand() {}

  static int run(Application application, InputStream in, OutputStream out) {
    LogSettings log = application.settings().log();
    if (log.port().isPresent()) {
      Threads.run(
          () ->
              ViewerCommand.openWhenFree(
                  application.log().orElseThrow().source(), log.port().get(), log.token()));
    }
    new McpDbServer(
            application.toolbox(),
            application.version(),
            application.redactor().redact(ConnectionSummary.of(application.settings())),
            () -> WarmUp.run(application))
        .serve(in, out);
    return 0;
  }
}
