package mcpdb.cli;

import java.util.Optional;
import java.util.function.Function;
import mcpdb.calllog.CallLogger;
import mcpdb.calllog.Redactor;
import mcpdb.config.Settings;
import mcpdb.connection.Destination;
import mcpdb.connection.DriverCache;
import mcpdb.connection.DriverProvider;
import mcpdb.connection.LeasedDriver;
import mcpdb.domain.call.Lease;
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

  /** Runs a command's own read as a call, under the profile's limits. */
  <T> T read(Destination destination, Function<LeasedDriver, T> work) {
    return toolbox.supervise(call -> drivers.lend(destination, call, Lease.Purpose.READ, work));
  }

  /** Ends running statements at their engines, and closes the connections. */
  @Override
  public void close() {
    toolbox.stopAll();
    log.ifPresent(CallLogger::flush);
    cache.close();
  }
}
