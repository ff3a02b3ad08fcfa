package mcpdb.schema.join;

import java.util.List;
import java.util.Optional;

/**
 * What a bounded read of a link's column showed.
 *
 * @param rows the child's rows that were read
 * @param filled those of them in which the column has a value
 * @param values its distinct values
 * @param matched those of them that the parent has; negative if that was not asked
 * @param kinds the values in a polymorphic link's type column
 */
public record Sample(long rows, long filled, long values, long matched, List<String> kinds) {
  /** The most rows that are read. */
  public static final int ROWS = 1000;

  /** Reads samples from the database. */
  public interface Reader {
    /** A sample for each link, in order; empty where none could be read. */
    List<Optional<Sample>> read(List<Link> links);
  }

  boolean wasCompared() {
    return matched >= 0 && values > 0;
  }

  double matchedShare() {
    return (double) matched / (double) values;
  }

  boolean isWholeTable() {
    return rows < ROWS;
  }
}
