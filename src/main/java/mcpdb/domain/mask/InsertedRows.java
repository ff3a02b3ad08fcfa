package mcpdb.domain.mask;

import java.util.List;
import java.util.regex.Pattern;

/**
 * Follows the rows of {@code (columns) VALUES (…), (…)} through a statement's outline, as that
 * grows.
 */
final class InsertedRows {
  private static final Pattern VALUES = Pattern.compile("(?i)\\s*+values?\\s*+");
  private final StringBuilder outline;
  private List<String> columns = List.of();
  private int read;
  private int opened;
  private int closed;
  private int depth;
  private int column;
  private int valueStart;

  InsertedRows(StringBuilder outline) {
    this.outline = outline;
  }

  /**
   * The value at the outline's end, written as an assignment to its column; empty outside a row.
   */
  String assignment() {
    for (; read < outline.length(); read++) {
      if (columns.isEmpty()) {
        beforeRows(outline.charAt(read));
      } else {
        inRows(outline.charAt(read));
      }
    }
    return depth > 0 && column < columns.size() && read - valueStart < PasswordPlaces.REACH
        ? columns.get(column).strip() + "=" + outline.substring(valueStart)
        : "";
  }

  private void beforeRows(char c) {
    if (c == ')') {
      closed = read;
    } else if (c == '(') {
      if (opened < closed && VALUES.matcher(outline).region(closed + 1, read).matches()) {
        columns = List.of(outline.substring(opened + 1, closed).split(",", -1));
        inRows(c);
      }
      opened = read;
    }
  }

  private void inRows(char c) {
    if (c == '(' || c == '[') {
      if (depth++ == 0) {
        column = 0;
        valueStart = read + 1;
      }
    } else if (depth == 0) {
      if (c != ',' && !Character.isWhitespace(c)) {
        columns = List.of();
      }
    } else if (c == ')' || c == ']') {
      depth--;
    } else if (c == ',' && depth == 1) {
      column++;
      valueStart = read + 1;
    }
  }
}
