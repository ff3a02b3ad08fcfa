package mcpdb.schema.join;

import java.util.List;
import java.util.Optional;

/**
 * What a bounded read of a link's columns showed.
 *
 * @param kind the value of a polymorphic link's type column, if these are only the rows that have
 *     it
 * @param rows the child's rows that were read
 * @param filled those of them in which the key has a value
 * @param values its distinct values
 * @param matched those values that the parent has; negative if that was not asked
 * @param matchedRows the rows that have such a value
 * @param repeats whether the parent has one of them twice
 */
public record Sample(
    String kind,
    long rows,
    long filled,
    long values,
    long matched,
    long matchedRows,
    boolean repeats) {
  /** The most rows that are read. */
  public static final int ROWS = 1000;

  /** Reads samples from the database. */
  public interface Reader {
    /** For each link in order, a sample for each kind; none where nothing could be read. */
    List<List<Sample>> read(List<Link> links);
  }

  static Optional<Sample> total(List<Sample> parts) {
    return parts.stream()
        .reduce(
            (a, b) ->
                new Sample(
                    "",
                    a.rows + b.rows,
                    a.filled + b.filled,
                    a.values + b.values,
                    a.matched + b.matched,
                    a.matchedRows + b.matchedRows,
                    a.repeats || b.repeats));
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
