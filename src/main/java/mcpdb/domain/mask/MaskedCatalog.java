package mcpdb.domain.mask;

import mcpdb.domain.catalog.Catalog;

/** A catalog as the model may see it. */
public final class MaskedCatalog {
  private MaskedCatalog() {}

  /** Without hidden tables and the keys to them, and without passwords in definitions. */
  public static Catalog of(Catalog catalog, Masks masks) {
    return catalog
        .filterTables(table -> !masks.hides(catalog.qualified(table)))
        .mapDefinitions(Passwords::mask);
  }
}
