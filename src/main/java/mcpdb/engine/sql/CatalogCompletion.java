package mcpdb.engine.sql;

import mcpdb.domain.call.Lease;
import mcpdb.domain.catalog.Catalog;
import mcpdb.domain.catalog.CatalogRequest;

/** Adds to a catalog what the engine's statements cannot give. */
public interface CatalogCompletion {
  Catalog complete(Lease lease, CatalogRequest request, Catalog raw);
}
