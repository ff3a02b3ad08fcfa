package mcpdb.domain.catalog;

import java.math.BigDecimal;
import java.util.OptionalInt;

/**
 * The columns that a SQL engine adds to a profile's sample. Each gives the dense rank of another
 * column's value, which carries the engine's own order and equality to the reader. A server that
 * cannot rank gives another number, or bytes, in the same order.
 */
public final class RankColumns {
  /** How many of a value's characters its rank has to heed. */
  public static final int SIGNIFICANT = 250;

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

  /** Bytes become the digits of a fraction, which keeps their order. */
  public static BigDecimal place(String rank) {
    if (!rank.startsWith("0x")) {
      return new BigDecimal(rank);
    }
    StringBuilder fraction = new StringBuilder("0.0");
    rank.chars().skip(2).forEach(digit -> fraction.append(11 + Character.digit(digit, 16)));
    return new BigDecimal(fraction.toString());
  }
}
