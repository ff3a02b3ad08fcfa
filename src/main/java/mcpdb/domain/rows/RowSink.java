package mcpdb.domain.rows;

import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Receives one result while it is read: either a header and rows, or JSON items. When a method
 * returns false the sink is full and has noted that more exists, and the driver stops reading.
 * Offering one more than {@link #maxRows} is therefore how a cut is announced.
 */
public interface RowSink {
  /** As {@link #maxRows}: no cap, so that the driver streams the whole result. */
  int ALL_ROWS = Integer.MAX_VALUE;

  int maxRows();

  /** The rows to ask the engine for: one more than the cap, or 0 for all. */
  default int rowsToFetch() {
    return maxRows() == ALL_ROWS ? 0 : maxRows() + 1;
  }

  /** Returns false if it left rows unread. */
  default boolean take(RowCursor rows) {
    columns(rows.columns());
    for (@Nullable String[] cells = rows.next(); cells != null; cells = rows.next()) {
      if (!row(cells)) {
        return false;
      }
    }
    return true;
  }

  /** Starts a table, and forgets the rows of an earlier attempt. */
  void columns(List<ResultColumn> columns);

  /** One row of the engine's own texts; null is SQL null. The sink keeps the array. */
  boolean row(@Nullable String[] cells);

  /** One document, hit or reply element, as compact JSON. */
  boolean item(String json);

  /** Names columns or fields whose values were masked, for the status line. */
  void masked(Collection<String> names);

  /** Whether it has turned a row away. */
  default boolean isCut() {
    return false;
  }

  /** Says that more exists, where the driver knows it without reading another row. */
  void more();

  /** Adds an engine's warning or a remark to the status line. */
  void note(String text);
}
