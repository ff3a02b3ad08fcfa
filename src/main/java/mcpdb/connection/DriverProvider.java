package mcpdb.connection;

import java.util.function.Function;
import mcpdb.domain.Call;
import mcpdb.domain.CloseNames;
import mcpdb.domain.Database;
import mcpdb.domain.Limits;
import mcpdb.domain.ToolException;
import mcpdb.domain.UnknownNameException;
import mcpdb.driver.EngineCatalog;

/** Lends the driver for a destination, for the length of a callback. */
public final class DriverProvider {
  private final ConnectionRegistry registry;
  private final EngineCatalog engines;
  private final DriverCache cache;

  public DriverProvider(ConnectionRegistry registry, EngineCatalog engines, DriverCache cache) {
    this.registry = registry;
    this.engines = engines;
    this.cache = cache;
  }

  /** One snapshot of where these names lead; empty names mean the active ones. */
  public Destination resolve(String connection, String database) {
    return registry.resolve(connection).withDatabase(database);
  }

  /** Starts the call's clock. An unknown database comes back with the closest real ones. */
  public <T> T lend(Destination destination, Call call, Function<Lease, T> borrower) {
    call.tracer().target(destination.label());
    try {
      return lendPlainly(destination, call, borrower);
    } catch (UnknownNameException e) {
      boolean ours =
          e.subject() == UnknownNameException.Subject.DATABASE
              && e.name().equals(destination.database());
      throw ours ? e.withHint(closeDatabases(destination, call)) : e;
    }
  }

  private <T> T lendPlainly(Destination destination, Call call, Function<Lease, T> borrower) {
    Limits limits = destination.profile().limits();
    return cache.lend(
        destination.target(),
        limits,
        driver -> {
          call.begin(limits);
          return borrower.apply(
              new Lease(call, destination, engines.of(destination.target()), driver));
        });
  }

  private String closeDatabases(Destination missing, Call call) {
    Destination home = missing.profile().destination();
    Destination server =
        home.equals(missing)
            ? new Destination(home.profile(), home.target().withDatabase(""))
            : home;
    try {
      return CloseNames.hintOrAll(
          missing.database(),
          lendPlainly(server, call, lease -> lease.driver().databases(call)).stream()
              .map(Database::name)
              .toList());
    } catch (ToolException e) {
      return "";
    }
  }
}
