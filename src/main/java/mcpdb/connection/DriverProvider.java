package mcpdb.connection;

import java.util.function.Function;
import mcpdb.domain.call.Call;
import mcpdb.domain.call.Lease;
import mcpdb.domain.catalog.Catalog;
import mcpdb.domain.catalog.CatalogRequest;
import mcpdb.domain.catalog.Database;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.error.UnknownNameException;
import mcpdb.domain.mask.Masks;
import mcpdb.domain.text.CloseNames;
import mcpdb.driver.Engine;
import mcpdb.driver.EngineCatalog;

/** Lends the driver for a destination, for the length of a callback. */
public record DriverProvider(
    ConnectionRegistry registry,
    EngineCatalog engines,
    DriverCache cache,
    OutdatedServers outdated) {
  public DriverProvider(ConnectionRegistry registry, EngineCatalog engines, DriverCache cache) {
    this(registry, engines, cache, new OutdatedServers());
  }

  /** One snapshot of where these names lead; empty names mean the active ones. */
  public Destination resolve(String connection, String database) {
    return registry.resolve(connection).withDatabase(database);
  }

  /** The engine behind a destination, without using it. */
  public Engine engine(Destination destination) {
    return engines.of(destination.target());
  }

  /**
   * Lends under the limits of the destination's profile. An unknown database comes back with the
   * closest real ones.
   */
  public <T> T lend(
      Destination destination,
      Call call,
      Lease.Purpose purpose,
      Function<LeasedDriver, T> borrower) {
    try {
      return lendPlainly(destination, call, purpose, borrower);
    } catch (UnknownNameException e) {
      boolean ours =
          e.subject() == UnknownNameException.Subject.DATABASE
              && e.name().equals(destination.database());
      throw ours ? e.withHint(closeDatabases(destination, call)) : e;
    }
  }

  /** The server's version, which proves that the destination can be used. */
  public String version(Destination destination, Call call) {
    return lend(destination, call, Lease.Purpose.READ, db -> db.driver().version(db.lease()));
  }

  /** The rules in force there, with those of other profiles. */
  public Masks masks(Destination destination) {
    return registry.masks(destination);
  }

  /** The catalog as it is without any rules. It is for the operator, and never for a tool. */
  public Catalog unfilteredCatalog(Destination destination, Call call, CatalogRequest request) {
    return lendUnder(
        Masks.DEFAULT,
        destination,
        call,
        Lease.Purpose.READ,
        db -> db.driver().catalog(db.lease(), request));
  }

  private <T> T lendPlainly(
      Destination destination,
      Call call,
      Lease.Purpose purpose,
      Function<LeasedDriver, T> borrower) {
    return lendUnder(registry.masks(destination), destination, call, purpose, borrower);
  }

  private <T> T lendUnder(
      Masks masks,
      Destination destination,
      Call call,
      Lease.Purpose purpose,
      Function<LeasedDriver, T> borrower) {
    return cache.lend(
        destination.target(),
        driver -> {
          try {
            return call.lease(
                destination.profile().limits().with(masks),
                purpose,
                lease ->
                    borrower.apply(
                        new LeasedDriver(lease, destination, engine(destination), driver)));
          } catch (ToolException e) {
            call.checkActive();
            throw outdated.explain(e, destination.target(), engine(destination), driver);
          }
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
          lendPlainly(server, call, Lease.Purpose.READ, db -> db.driver().databases(db.lease()))
              .stream()
              .map(Database::name)
              .toList());
    } catch (ToolException e) {
      return "";
    }
  }
}
