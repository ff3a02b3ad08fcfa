package mcpdb.engine.postgres;

import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.List;
import java.util.regex.Pattern;
import mcpdb.domain.call.Limits;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.rows.ResultColumn;
import mcpdb.domain.rows.RowCursor;
import mcpdb.engine.jdbc.JdbcSession;
import mcpdb.engine.sql.Escapes;
import mcpdb.engine.sql.Read;
import mcpdb.engine.sql.UncheckedSqlException;
import org.jspecify.annotations.Nullable;
import org.postgresql.copy.CopyOut;
import org.postgresql.core.BaseConnection;
import org.postgresql.util.PGbytea;

/** The rows of a COPY TO STDOUT in its text format, which the server sends one to a message. */
record CopyRows(JdbcSession session, CopyOut copy, List<ResultColumn> columns, Read read)
    implements RowCursor {
  private static final Pattern QUERY =
      Pattern.compile("(?i)\\s*+(?:\\(|(?:select|with|table|values)\\b)");

  /** COPY takes neither SHOW nor EXPLAIN. */
  static boolean canRun(Read read) {
    return QUERY.matcher(read.sql()).lookingAt();
  }

  void deliver() throws SQLException {
    try {
      if (copy.getFieldCount() != columns.size()) {
        throw ToolException.failed("a table's columns changed as the export began. Try again.");
      }
      if (!read.handler().take(this) && next() != null) {
        throw ToolException.failed("the export was stopped.");
      }
      passNotices();
    } finally {
      if (copy.isActive()) {
        // The protocol has no other way out of a COPY.
        session.discard();
        session.cancel();
        session.abort();
      }
    }
  }

  /** The driver would keep every notice, and a function may raise one for each row. */
  private void passNotices() {
    SQLWarning notices = ((BaseConnection) session.connection()).getQueryExecutor().getWarnings();
    if (notices != null) {
      notices.forEach(notice -> read.warnings().accept(String.valueOf(notice.getMessage())));
    }
  }

  @Override
  public @Nullable String @Nullable [] next() {
    session.lease().checkActive();
    passNotices();
    try {
      byte[] line = copy.readFromCopy();
      return line == null ? null : cells(line);
    } catch (SQLException e) {
      throw new UncheckedSqlException(e);
    }
  }

  private @Nullable String[] cells(byte[] line) throws SQLException {
    if (line.length > Limits.MAX_BUFFERED_BYTES) {
      throw ToolException.tooLarge("one row");
    }
    @Nullable String[] cells = new String[columns.size()];
    int start = 0;
    for (int i = 0; i < cells.length; i++) {
      int end = start;
      boolean plain = true;
      for (byte next = line[end]; next != '\t' && next != '\n'; next = line[++end]) {
        plain &= next != '\\';
      }
      if (plain && columns.get(i).type() != ResultColumn.Type.BINARY) {
        cells[i] = ResultColumn.textOrHex(line, start, end);
      } else if (plain || end - start != 2 || line[start + 1] != 'N') {
        byte[] value = Escapes.undo(line, start, end);
        cells[i] =
            columns.get(i).type() == ResultColumn.Type.BINARY
                ? ResultColumn.hex(PGbytea.toBytes(value))
                : ResultColumn.textOrHex(value);
      }
      start = end + 1;
    }
    return cells;
  }
}
