package mcpdb.connection;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import mcpdb.domain.call.Call;
import mcpdb.domain.call.Lease;
import mcpdb.domain.call.Limits;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.error.UnknownNameException;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.driver.DatabaseDriver;
import mcpdb.driver.Engine;
import mcpdb.driver.OldestVersions;

/**
 * Explains a failure by the server's age, where that is below the oldest supported. Each server is
 * asked once, at its first failure that is no typo.
 */
final class OutdatedServers {
  private static final int ASKING_MILLIS = 2000;
  private final Map<ConnectionTarget, String> shortfalls = new ConcurrentHashMap<>();

  ToolException explain(
      ToolException failure, ConnectionTarget target, Engine engine, DatabaseDriver driver) {
    if (failure.kind() != ErrorKind.QUERY_FAILED
        || engine.oldestVersions().isEmpty()
        || (failure instanceof UnknownNameException unknown && unknown.isTypo())) {
      return failure;
    }
    ConnectionTarget server = target.withDatabase("");
    if (!shortfalls.containsKey(server)) {
      try {
        String version =
            new Call(Call.Tracer.NONE)
                .lease(
                    Limits.DEFAULT.withQueryTimeout(ASKING_MILLIS),
                    Lease.Purpose.READ,
                    driver::version);
        shortfalls.put(server, OldestVersions.shortfall(engine, version).orElse(""));
      } catch (ToolException e) {
        return failure;
      }
    }
    return failure.withHint(shortfalls.getOrDefault(server, ""));
  }
}
