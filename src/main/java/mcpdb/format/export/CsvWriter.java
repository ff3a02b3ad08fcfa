package mcpdb.format.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.regex.Pattern;
import mcpdb.domain.rows.ResultColumn;
import mcpdb.domain.text.Texts;
import mcpdb.format.Csv;
import org.jspecify.annotations.Nullable;

/**
 * RFC 4180 in UTF-8. As in PostgreSQL's own CSV, an empty field is null and the empty text is
 * quoted.
 */
final class CsvWriter implements TableWriter {
  /** Spreadsheets in East Asian locales take the full-width forms too. */
  private static final Pattern FORMULA =
      Pattern.compile("[\t\r\n]| *+[-+=@\uFF0D\uFF0B\uFF1D\uFF20]");

  private static final Pattern SIGNED_NUMBER =
      Pattern.compile(" *+[-+][\\d.]*+(?:(?<=\\d)[eE][-+]?\\d++)?");

  /** Such as -Infinity, -$5.00, -838:59:59 and -1 days +02:00:00, which can call nothing. */
  private static final Pattern SIGNED_VALUE = Pattern.compile("-[\\w$.,:]++(?: [-+]?[\\w.:]++)*+");

  private final OutputStream out;
  private long escaped;

  CsvWriter(OutputStream out) {
    this.out = out;
  }

  @Override
  public void table(int number, List<String> names) throws IOException {
    row(
        names.toArray(String[]::new),
        names.stream().map(name -> ResultColumn.Type.TEXT).toArray(ResultColumn.Type[]::new));
  }

  @Override
  public void row(@Nullable String[] cells, ResultColumn.Type[] types) throws IOException {
    for (int i = 0; i < cells.length; i++) {
      if (i > 0) {
        out.write(',');
      }
      String cell = cells[i];
      if (cell != null) {
        write(cell, types[i]);
      }
    }
    out.write('\n');
  }

  private void write(String cell, ResultColumn.Type type) throws IOException {
    byte[] bytes = cell.getBytes(UTF_8);
    if (bytes.length > 0 && mayStartFormula(bytes[0]) && isFormula(cell, type)) {
      escaped++;
      bytes = Csv.quote("'" + cell).getBytes(UTF_8);
    } else if (Csv.needsQuotes(bytes) || cell.equals("\\.")) {
      // Alone on a line, the second would end the data for PostgreSQL's COPY.
      bytes = Csv.quote(cell).getBytes(UTF_8);
    }
    out.write(bytes, 0, bytes.length);
  }

  /** Spares nearly every cell the patterns. Bytes beyond ASCII are negative. */
  private static boolean mayStartFormula(byte first) {
    return first < 0 ? first == (byte) 0xEF : first <= '-' || first == '=' || first == '@';
  }

  private static boolean isFormula(String cell, ResultColumn.Type type) {
    return !Cells.isNumber(cell)
        && FORMULA.matcher(cell).lookingAt()
        && !SIGNED_NUMBER.matcher(cell).matches()
        && (type == ResultColumn.Type.TEXT || !SIGNED_VALUE.matcher(cell).matches());
  }

  @Override
  public List<String> finish() {
    return escaped == 0
        ? List.of()
        : List.of(
            Texts.count(escaped, "cell")
                + " that a spreadsheet would run got a leading ' in the file; .jsonl and .xlsx keep such text as it is");
  }
}
