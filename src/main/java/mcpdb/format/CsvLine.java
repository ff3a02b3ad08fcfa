package mcpdb.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import org.jspecify.annotations.Nullable;

/**
 * An RFC 4180 record. Bare {@code NULL} is SQL null, so the empty string and the text NULL are
 * quoted.
 */
final class CsvLine extends Line {
  CsvLine(@Nullable String[] cells) {
    super(cells);
  }

  @Override
  long frame() {
    return cells.length;
  }

  @Override
  void write(StringBuilder out, int cap, int width) {
    for (int i = 0; i < Math.min(width, cells.length); i++) {
      if (i > 0) {
        out.append(',');
      }
      String cell = shown(i, cap);
      if (cell == null) {
        out.append("NULL");
      } else if (needsQuotes(cell)) {
        out.append('"').append(cell.replace("\"", "\"\"")).append('"');
      } else {
        out.append(cell);
      }
    }
    out.append('\n');
  }

  /** Bytes are quicker to scan than characters, and those that matter here are the same in both. */
  private static boolean needsQuotes(String cell) {
    for (byte c : cell.getBytes(ISO_8859_1)) {
      if (c <= ',' && (c == ',' || c == '"' || c == '\n' || c == '\r')) {
        return true;
      }
    }
    // Space at either end is quoted so that a reader sees it.
    return cell.isEmpty()
        || cell.equals("NULL")
        || cell.charAt(0) == ' '
        || cell.charAt(cell.length() - 1) == ' ';
  }
}
