package mcpdb.engine.sql;

import java.util.Arrays;

/** The backslash escapes of tab-separated rows, which PostgreSQL and ClickHouse write alike. */
public final class Escapes {
  private Escapes() {}

  public static byte[] undo(byte[] line, int start, int end) {
    byte[] bytes = new byte[end - start];
    int length = 0;
    for (int i = start; i < end; i++) {
      byte next = line[i];
      if (next == '\\' && i + 1 < end) {
        next = line[++i];
        int escape = "0btnvfr".indexOf(next);
        next = escape < 0 ? next : (byte) "\0\b\t\n\013\f\r".charAt(escape);
      }
      bytes[length++] = next;
    }
    return length == bytes.length ? bytes : Arrays.copyOf(bytes, length);
  }
}
