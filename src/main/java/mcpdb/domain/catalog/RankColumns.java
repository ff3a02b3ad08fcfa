package mcpdb.domain.catalog;

import java.util.OptionalInt;

/**
 * The columns that a SQL engine adds to a profile's sample. Each gives the dense rank of another
 * column's value, which carries the engine's own order and equality to the reader.
 */
public final class RankColumns {
  private static final String PREFIX = "rank#";

  private RankColumns() {}

  public static String of(int column) {
    return PREFIX + column;
  }

  /** The index of the column that the one of this name ranks, if it does. */
  public static OptionalInt ranked(String name) {
    return name.matches(PREFIX + "\\d{1,4}")
        ? OptionalInt.of(Integer.parseInt(name.substring(PREFIX.length())))
        : OptionalInt.empty();
  }
}
