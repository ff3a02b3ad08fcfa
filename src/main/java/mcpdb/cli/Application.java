package mcpdb.cli;

import java.util.Optional;
import mcpdb.calllog.CallLogger;
import mcpdb.calllog.Redactor;
import mcpdb.config.Settings;
import mcpdb.connection.DriverCache;
import mcpdb.connection.DriverProvider;
import mcpdb.tool.Toolbox;

/** The wired parts that commands use. */
public record Application(
    String version,
    Settings settings,
    Toolbox toolbox,
    DriverProvider drivers,
    DriverCache cache,
    Redactor redactor,
    Optional<CallLogger> log)
    implements AutoCloseable {
  public Application {
    toolbox = toolbox.explaining(settings::explain);
  }

  /** Ends running statements at their engines, and closes the connections. */
  @Override
  public void close() {
    toolbox.stopAll();
    log.ifPresent(CallLogger::flush);
    cache.close();
  }
}
