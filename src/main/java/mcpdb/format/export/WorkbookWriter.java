package mcpdb.format.export;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.zip.Deflater;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.rows.ResultColumn;
import mcpdb.domain.text.Texts;
import org.dhatim.fastexcel.RichText;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.jspecify.annotations.Nullable;

/** An Excel workbook with a sheet for each result. What Excel cannot hold is refused, never cut. */
final class WorkbookWriter implements TableWriter {
  private static final int MAX_CELL_LENGTH = 32_767;

  /** Excel keeps this many significant digits of a number, and takes exponents up to about 308. */
  private static final int MAX_DIGITS = 15;

  private static final int MAX_EXPONENT = 300;

  /**
   * The library holds cells until it is told to flush. The first of them also set the columns'
   * widths.
   */
  private static final int MOST_HELD_BYTES = 1 << 20;

  private static final int BYTES_PER_CELL = 100;

  /**
   * The library would drop what XML cannot hold. The format spells it _xHHHH_, so a text that looks
   * like that needs an escape too.
   */
  private static final Pattern UNWRITABLE =
      Pattern.compile(
          "[\\x00-\\x08\\x0B\\x0C\\x0E-\\x1F\\uFFFE\\uFFFF\\p{Cs}]|_(?=x\\p{XDigit}{4})");

  private final Workbook workbook;
  private @Nullable Worksheet sheet;
  private List<String> names = List.of();
  private int row;
  private long heldBytes;
  private long longNumbers;

  WorkbookWriter(OutputStream out) {
    workbook = new Workbook(out, "mcp-db-server", null);
    workbook.setCompressionLevel(Deflater.BEST_SPEED);
  }

  @Override
  public void table(int number, List<String> header) throws IOException {
    if (header.size() > Worksheet.MAX_COLS) {
      throw beyondExcel("a sheet holds at most " + Worksheet.MAX_COLS + " columns");
    }
    if (sheet != null) {
      sheet.finish();
    }
    sheet = workbook.newWorksheet("Result " + number);
    sheet.freezePane(0, 1);
    names = header;
    row = 0;
    for (int i = 0; i < header.size(); i++) {
      text(sheet, i, header.get(i));
      sheet.style(0, i).bold().set();
    }
  }

  @Override
  public void row(@Nullable String[] cells, ResultColumn.Type[] types) throws IOException {
    Worksheet into = requireNonNull(sheet);
    if (++row == Worksheet.MAX_ROWS) {
      throw beyondExcel("a sheet holds at most " + (Worksheet.MAX_ROWS - 1) + " rows");
    }
    // From the right, so that the library sizes the row once.
    for (int i = cells.length - 1; i >= 0; i--) {
      String cell = cells[i];
      heldBytes += BYTES_PER_CELL;
      if (cell != null) {
        heldBytes += cell.length();
        write(into, i, cell, types[i]);
      }
    }
    if (heldBytes > MOST_HELD_BYTES) {
      into.flush();
      heldBytes = 0;
    }
  }

  private void write(Worksheet into, int column, String cell, ResultColumn.Type type) {
    Optional<Boolean> truth = Cells.truth(cell, type);
    if (truth.isPresent()) {
      into.value(row, column, truth.get());
    } else if (!Cells.isNumber(cell, type)) {
      text(into, column, cell);
    } else if (fitsExcel(cell)) {
      into.value(row, column, new BigDecimal(cell));
    } else {
      longNumbers++;
      text(into, column, cell);
    }
  }

  private static boolean fitsExcel(String number) {
    if (number.length() > MAX_EXPONENT) {
      return false;
    }
    try {
      BigDecimal value = new BigDecimal(number);
      // Zeros that end a fraction carry nothing, but those of a long key do.
      BigDecimal digits =
          value.precision() > MAX_DIGITS && value.scale() > 0 ? value.stripTrailingZeros() : value;
      return digits.precision() - Math.min(0, value.scale() > 0 ? digits.scale() : 0) <= MAX_DIGITS
          && Math.abs((long) value.precision() - value.scale()) < MAX_EXPONENT;
    } catch (NumberFormatException e) {
      return false;
    }
  }

  /** Inline, since shared strings would all stay in memory. Neither kind is ever a formula. */
  private void text(Worksheet into, int column, String cell) {
    if (cell.length() > MAX_CELL_LENGTH) {
      throw beyondExcel(
          "a cell holds at most "
              + MAX_CELL_LENGTH
              + " characters, and "
              + Texts.brief(names.get(column), 64)
              + " has "
              + cell.length()
              + " in row "
              + row);
    }
    String text =
        isPlain(cell)
            ? cell
            : UNWRITABLE
                .matcher(cell)
                .replaceAll(
                    found ->
                        "_x"
                            + HexFormat.of().withUpperCase().toHexDigits(found.group().charAt(0))
                            + "_");
    if (text.trim().length() == text.length() && text.indexOf('\n') < 0) {
      into.inlineString(row, column, text);
    } else {
      // Only in this form does the library tell Excel to keep the white space.
      into.inlineString(row, column, RichText.builder().run(text).end().build());
    }
  }

  /** Spares most texts the pattern, which takes several times as long. */
  private static boolean isPlain(String cell) {
    for (int i = 0; i < cell.length(); ) {
      int c = cell.codePointAt(i);
      if (c < ' '
          ? c != '\n' && c != '\t'
          : c >= Character.MIN_SURROGATE && c <= Character.MAX_VALUE) {
        return false;
      }
      i += Character.charCount(c);
    }
    return !cell.contains("_x");
  }

  private static ToolException beyondExcel(String limit) {
    return ToolException.refused("in .xlsx " + limit + ". Save as .csv or .jsonl, or select less.");
  }

  @Override
  public List<String> finish() throws IOException {
    if (sheet == null) {
      table(1, List.of());
    }
    workbook.finish();
    return longNumbers == 0
        ? List.of()
        : List.of(
            Texts.count(longNumbers, "number")
                + " that Excel would round went into the workbook as text; to calculate with such numbers, round them in the query");
  }
}
