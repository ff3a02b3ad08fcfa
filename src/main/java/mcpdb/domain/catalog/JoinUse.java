package mcpdb.domain.catalog;

import java.util.List;

/**
 * A join that somebody wrote. Its two sides are in no order.
 *
 * @param source the note or view that holds it; empty for a recorded statement
 * @param times how often it ran; 1 for a note or a view
 * @param further a condition besides the equalities, as it was written; or empty
 */
public record JoinUse(Kind kind, String source, long times, Side left, Side right, String further) {
  public JoinUse(Kind kind, String source, long times, Side left, Side right) {
    this(kind, source, times, left, right, "");
  }

  /** Where the join was found. */
  public enum Kind {
    NOTE,
    VIEW,
    STATEMENT
  }

  /** A table's name as it was written, and its columns in the join. */
  public record Side(TableName table, List<String> columns) {}
}
