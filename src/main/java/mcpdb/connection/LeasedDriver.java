package mcpdb.connection;

import mcpdb.domain.call.Deferred;
import mcpdb.domain.call.Lease;
import mcpdb.domain.call.Limits;
import mcpdb.domain.catalog.Catalog;
import mcpdb.domain.catalog.CatalogRequest;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.mask.MaskedCatalog;
import mcpdb.driver.DatabaseDriver;
import mcpdb.driver.Engine;

/** A driver on loan to one call, with the destination that it was lent for. */
public record LeasedDriver(
    Lease lease, Destination destination, Engine engine, DatabaseDriver driver) {
  public String label() {
    return destination.label();
  }

  public Limits limits() {
    return lease.limits();
  }

  /** Without what is hidden. */
  public Catalog catalog(CatalogRequest request) {
    return MaskedCatalog.of(driver.catalog(lease, request), lease.masks());
  }

  public ToolException wrongEngine(String tool) {
    return new ToolException(
        ErrorKind.WRONG_ENGINE,
        tool
            + " does not work on "
            + label()
            + ", which is "
            + engine.name()
            + ". Use "
            + engine.family().queryTools()
            + ", or pass another connection.");
  }

  /** The same read, to be made together with others. */
  public Deferred<Catalog> deferCatalog(CatalogRequest request) {
    return new Deferred<>(
        lease, own -> new LeasedDriver(own, destination, engine, driver).catalog(request));
  }
}
