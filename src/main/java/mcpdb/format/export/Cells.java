package mcpdb.format.export;

import java.util.Optional;
import mcpdb.domain.rows.ResultColumn;

/** Tells which of the engines' texts a file may hold as numbers and truth values. */
final class Cells {
  private Cells() {}

  /**
   * By JSON's grammar, which leaves out NaN and leading zeros. A pattern would be several times
   * slower.
   */
  static boolean isNumber(String cell) {
    int start = cell.startsWith("-") ? 1 : 0;
    int at = afterDigits(cell, start);
    if (at < 0 || (cell.charAt(start) == '0' && at > start + 1)) {
      return false;
    }
    if (cell.startsWith(".", at)) {
      at = afterDigits(cell, at + 1);
    }
    if (cell.startsWith("e", at) || cell.startsWith("E", at)) {
      at =
          afterDigits(
              cell, cell.startsWith("-", at + 1) || cell.startsWith("+", at + 1) ? at + 2 : at + 1);
    }
    return at == cell.length();
  }

  /** -1 if there are none. */
  private static int afterDigits(String cell, int start) {
    int at = start;
    while (at < cell.length() && cell.charAt(at) >= '0' && cell.charAt(at) <= '9') {
      at++;
    }
    return at > start ? at : -1;
  }

  /** Whether the cell is a number, in a column that does not hold text. */
  static boolean isNumber(String cell, ResultColumn.Type type) {
    return (type == ResultColumn.Type.NUMBER || type == ResultColumn.Type.BOOLEAN)
        && isNumber(cell);
  }

  static Optional<Boolean> truth(String cell, ResultColumn.Type type) {
    return type != ResultColumn.Type.BOOLEAN
        ? Optional.empty()
        : switch (cell) {
          case "t", "true" -> Optional.of(true);
          case "f", "false" -> Optional.of(false);
          default -> Optional.empty();
        };
  }
}
