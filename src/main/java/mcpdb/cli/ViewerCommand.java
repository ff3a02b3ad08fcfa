package mcpdb.cli;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import mcpdb.calllog.FolderLog;
import mcpdb.calllog.LogSettings;
import mcpdb.calllog.LogSource;
import mcpdb.domain.call.Threads;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.target.Secret;
import mcpdb.viewer.Viewer;

/** {@code viewer --dir DIR [--port N]}, and the viewer inside a serving process. */
final class ViewerCommand {
  private static final int RETRY_MILLIS = 2000;

  private ViewerCommand() {}

  /** Runs until the process is stopped. Without a port it takes a free one. */
  static int run(
      LogSettings settings, Optional<Path> folder, Optional<Integer> port, PrintStream out) {
    Path chosen =
        folder
            .or(settings::folder)
            .orElseThrow(
                () ->
                    ToolException.invalid("viewer needs --dir, the folder that DB_LOG_DIR names."));
    if (!Files.isDirectory(chosen)) {
      throw ToolException.invalid("there is no folder " + chosen + ".");
    }
    if (!open(new FolderLog(chosen), port.orElse(0), settings.token(), out)) {
      return 1;
    }
    new Semaphore(0).acquireUninterruptibly();
    return 0;
  }

  /** Where the user of a desktop client, who sees no stderr, finds the viewer. */
  static Optional<String> directions(LogSettings settings) {
    return settings
        .port()
        .map(
            port ->
                "Call log viewer: while a client runs this server, open "
                    + Viewer.home(port)
                    + (settings.token().isEmpty()
                        ? " and enter its token. That is new at each start, and stands in the line \"Call log viewer:\" of the client's log for this server (Claude Desktop: mcp-server-NAME.log in ~/Library/Logs/Claude or %APPDATA%\\Claude\\logs). Set DB_LOG_TOKEN for an address that stays the same."
                        : " and enter the value of DB_LOG_TOKEN."));
  }

  /**
   * A client that restarts may start this server before it has ended the last, so a busy port is
   * tried again.
   */
  static void openWhenFree(LogSource source, int port, Secret token) {
    if (!open(source, port, token, System.err)) {
      retry(source, port, token);
    }
  }

  private static void retry(LogSource source, int port, Secret token) {
    var unused =
        Threads.after(
            RETRY_MILLIS,
            () -> {
              try {
                start(source, port, token, System.err);
              } catch (IOException e) {
                retry(source, port, token);
              }
            });
  }

  private static void start(LogSource source, int port, Secret token, PrintStream out)
      throws IOException {
    out.println("Call log viewer: " + new Viewer(source, port, token).address());
  }

  private static boolean open(LogSource source, int port, Secret token, PrintStream out) {
    try {
      start(source, port, token, out);
      return true;
    } catch (IOException e) {
      System.err.println(
          "mcp-db-server: the viewer cannot use port "
              + port
              + " ("
              + e.getMessage()
              + "). If another of these servers has it and they share DB_LOG_DIR, that viewer shows this one's calls too.");
      return false;
    }
  }
}
