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
      } else if (Csv.needsQuotes(cell.getBytes(ISO_8859_1))) {
        out.append(Csv.quote(cell));
      } else {
        out.append(cell);
      }
    }
    out.append('\n');
  }
}
