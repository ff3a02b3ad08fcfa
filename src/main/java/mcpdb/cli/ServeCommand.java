package mcpdb.cli;

import java.io.InputStream;
import java.io.OutputStream;
import mcpdb.calllog.LogSettings;
import mcpdb.domain.call.Threads;
import mcpdb.server.McpDbServer;

/** Serves MCP until the input ends. */
final class ServeCommand {
  private ServeCommand() {}

  static int run(Application application, Cli.Wiring wiring, InputStream in, OutputStream out) {
    LogSettings log = application.settings().log();
    if (log.port().isPresent()) {
      Threads.run(
          () ->
              ViewerCommand.openWhenFree(
                  application.log().orElseThrow().source(), log.port().get(), log.token()));
    }
    boolean archiving = Boolean.getBoolean(ClassArchive.REHEARSING);
    McpDbServer server =
        new McpDbServer(
            application.toolbox(),
            application.version(),
            application.redactor().redact(ConnectionSummary.of(application.settings())),
            listed -> {
              if (!archiving) {
                new WarmUp(application, wiring).run(listed);
              }
            });
    server.serve(in, out);
    if (archiving) {
      // A class that loads after the exit has begun would be left out.
      new WarmUp(application, wiring).rehearse(server);
      ClassArchive.useEngine(application);
    }
    return 0;
  }
}
