package mcpdb.domain.catalog;

import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Which tables, and which parts of them, to read. Each filter only saves work: a driver may return
 * more than was asked for, never less.
 *
 * @param names exact names, none of which need exist; an unqualified one stands for that name in
 *     every schema. Empty for all tables.
 * @param pattern a glob over table names, or empty
 * @param fragments lower-case texts: only columns whose name or comment holds one are needed. Empty
 *     for all columns.
 */
public record CatalogRequest(
    Set<Part> parts, Set<TableName> names, String pattern, List<String> fragments) {
  /** What can be read besides a table's name, kind, size and comment. */
  public enum Part {
    COLUMNS,
    INDEXES,
    FOREIGN_KEYS,
    /** Checks, properties and statistics. */
    DETAILS,
    /**
     * Routines, sequences, types and extensions, and the catalog's gaps. Names and fragments filter
     * them too.
     */
    OBJECTS,
    /** The views that use a named table, and what the account may read of it. */
    CONTEXT
  }

  public static final Set<Part> EVERYTHING = Set.of(Part.values());

  /** Every table, for a look-up by name. */
  public static final CatalogRequest NAMES =
      new CatalogRequest(Set.of(), Set.of(), "", List.of(""));

  /** A search shows no counts of rows, which cost some engines a round trip. */
  public boolean wantsCounts() {
    return fragments.isEmpty();
  }

  public static CatalogRequest all(Part... parts) {
    return new CatalogRequest(Set.of(parts), Set.of(), "", List.of());
  }

  public static CatalogRequest named(Collection<TableName> names, Set<Part> parts) {
    return new CatalogRequest(parts, new LinkedHashSet<>(names), "", List.of());
  }

  public boolean wants(Part part) {
    return parts.contains(part);
  }
}
