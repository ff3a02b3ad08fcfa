package mcpdb.engine.clickhouse;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import mcpdb.domain.call.Lease;
import mcpdb.domain.call.Limits;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.rows.ResultColumn;
import mcpdb.domain.rows.RowCursor;
import mcpdb.engine.sql.UncheckedSqlException;
import org.jspecify.annotations.Nullable;

/**
 * Reads a TabSeparatedWithNamesAndTypes response, one row in memory at a time. A query that fails
 * after its first rows were sent has its error at the end of the body, under the status of a
 * success.
 */
final class TabSeparated implements RowCursor {
  private static final int MOST_ERROR_BYTES = 1 << 16;

  /**
   * Servers before 24.11 do not mark an error. They send it with the rows only once these have
   * filled a buffer of this size.
   */
  private static final int SERVER_BUFFER = 1 << 20;

  private final InputStream in;
  private final byte[] buffer = new byte[1 << 14];
  private int position;
  private int filled;
  private long received;
  private boolean ended;

  private byte[] line = new byte[256];
  private int length;
  private final boolean expectsTotals;
  private final Lease lease;
  private final List<CellText> forms;
  private final List<ResultColumn> columns = new ArrayList<>();
  private boolean totals;

  /** Whether the line in hand has been read ahead, and is the next row. */
  private boolean ahead;

  /**
   * Reads the header. {@code expectsTotals} says that the statement ends its result with totals.
   */
  TabSeparated(InputStream in, boolean expectsTotals, Lease lease) {
    this.in = in;
    this.expectsTotals = expectsTotals;
    this.lease = lease;
    List<String> names = header();
    List<String> types = header();
    if (types.size() != names.size()) {
      throw failure();
    }
    forms = types.stream().map(CellText::of).toList();
    for (int i = 0; i < names.size(); i++) {
      columns.add(new ResultColumn(names.get(i), CellText.type(types.get(i))));
    }
  }

  @Override
  public List<ResultColumn> columns() {
    return columns;
  }

  private List<String> header() {
    List<String> texts = new ArrayList<>();
    if (readLine()) {
      for (int start = 0; start <= length; start = cellEnd(start) + 1) {
        texts.add(CellText.PLAIN.read(line, start, cellEnd(start)));
      }
    }
    return texts;
  }

  @Override
  public @Nullable String @Nullable [] next() {
    lease.checkActive();
    if (!ahead && !readLine()) {
      return null;
    }
    ahead = false;
    // An empty line comes before the totals. In a lone text column it may also be an empty string.
    if (length == 0 && (forms.size() > 1 || forms.get(0) == CellText.NUMBER)) {
      totals = true;
      return next();
    }
    if (length == 0 && expectsTotals && readLine()) {
      totals = position == filled && !fill();
      if (!totals) {
        ahead = true;
        return new String[] {""};
      }
    }
    if (received > SERVER_BUFFER
        && position == filled
        && ClickhouseFailures.isError(text())
        && !fill()) {
      throw failure();
    }
    @Nullable String[] cells = new String[forms.size()];
    int start = 0;
    for (int i = 0; i < cells.length; i++) {
      int end = cellEnd(start);
      if ((end == length) != (i == cells.length - 1)) {
        throw failure();
      }
      boolean isNull = end - start == 2 && line[start] == '\\' && line[start + 1] == 'N';
      cells[i] = isNull ? null : forms.get(i).read(line, start, end);
      start = end + 1;
    }
    return cells;
  }

  private int cellEnd(int start) {
    int end = start;
    while (end < length && line[end] != '\t') {
      end++;
    }
    return end;
  }

  private boolean readLine() {
    length = 0;
    while (position < filled || fill()) {
      int start = position;
      while (position < filled && buffer[position] != '\n' && buffer[position] != '\r') {
        position++;
      }
      append(start, position);
      if (position < filled) {
        // In a value it would be escaped, so it belongs to the mark of an error.
        if (buffer[position++] == '\r') {
          length = 0;
          throw failure();
        }
        return true;
      }
    }
    if (length > 0) {
      throw failure();
    }
    return false;
  }

  private void append(int start, int end) {
    int needed = length + end - start;
    if (needed > Limits.MAX_BUFFERED_BYTES) {
      throw ToolException.tooLarge("one row");
    }
    if (needed > line.length) {
      line = Arrays.copyOf(line, Math.min(Limits.MAX_BUFFERED_BYTES, 2 * needed));
    }
    System.arraycopy(buffer, start, line, length, end - start);
    length = needed;
  }

  private boolean fill() {
    try {
      int count = ended ? -1 : in.read(buffer);
      ended = count < 0;
      position = 0;
      filled = Math.max(0, count);
      received += filled;
      return !ended;
    } catch (IOException e) {
      throw new UncheckedSqlException(ClickhouseFailures.of(e));
    }
  }

  /** The error that stands in the current line and after it. */
  private UncheckedSqlException failure() {
    StringBuilder text = new StringBuilder(text()).append('\n');
    try {
      while (text.length() < 2 * MOST_ERROR_BYTES && (position < filled || fill())) {
        text.append(new String(buffer, position, filled - position, UTF_8));
        position = filled;
      }
    } catch (UncheckedSqlException e) {
      // The server breaks the response off on purpose.
    }
    return new UncheckedSqlException(ClickhouseFailures.inBody(text.toString()));
  }

  private String text() {
    int start = Math.max(0, length - MOST_ERROR_BYTES);
    return new String(line, start, length - start, UTF_8);
  }

  boolean hasTotals() {
    return totals;
  }

  /**
   * Whether nothing is left to read. It waits for the server only when the last row that was wanted
   * is the last that came.
   */
  boolean finish() {
    try {
      return ended || (position == filled && length < buffer.length && !fill());
    } catch (UncheckedSqlException e) {
      return false;
    }
  }
}
