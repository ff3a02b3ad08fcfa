package mcpdb.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** The quoting that replies and files share. */
public final class Csv {
  private static final byte[] NULL = "NULL".getBytes(UTF_8);

  private Csv() {}

  /** Takes the cell in UTF-8 or Latin-1, since bytes are quicker to scan than characters. */
  public static boolean needsQuotes(byte[] cell) {
    for (byte c : cell) {
      if (c <= ',' && (c == ',' || c == '"' || c == '\n' || c == '\r')) {
        return true;
      }
    }
    // Space at either end is quoted so that a reader sees it.
    return cell.length == 0
        || cell[0] == ' '
        || cell[cell.length - 1] == ' '
        || (cell[0] == 'N' && Arrays.equals(cell, NULL));
  }

  public static String quote(String cell) {
    return '"' + cell.replace("\"", "\"\"") + '"';
  }
}
