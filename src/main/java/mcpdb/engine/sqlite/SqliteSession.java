package mcpdb.engine.sqlite;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.error.UnknownNameException;
import mcpdb.domain.rows.ResultColumn;
import mcpdb.engine.jdbc.ColumnReader;
import mcpdb.engine.jdbc.JdbcSession;
import mcpdb.engine.sql.Batch;
import mcpdb.engine.sql.Read;
import mcpdb.engine.sql.UncheckedSqlException;
import mcpdb.validation.sql.Token;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;
import org.sqlite.core.Codes;
import org.sqlite.core.CoreStatement;
import org.sqlite.core.SafeStmtPtr;

/** Reads from a SQLite file. The engine runs in this process, so an interrupt is its time limit. */
final class SqliteSession extends JdbcSession {
  private static final Pattern UNKNOWN_NAME =
      Pattern.compile("no such (table|column): \"?([^\"]+)");
  private static final Pattern WRAPPED_MESSAGE = Pattern.compile("(?s)\\[\\w+] [^(]*\\((.*)\\)");

  private final SQLiteConnection connection;
  private final BooleanSupplier sameFile;
  private final LongSupplier fileBytes;

  SqliteSession(SQLiteConnection connection, BooleanSupplier sameFile, LongSupplier fileBytes) {
    super(connection);
    this.connection = connection;
    this.sameFile = sameFile;
    this.fileBytes = fileBytes;
  }

  @Override
  protected void limit(int statementMillis, int lockMillis) throws SQLException {
    connection.setBusyTimeout(lockMillis);
  }

  @Override
  protected void transact(Batch batch) throws SQLException {
    List<Read> reads = batch.reads();
    if (!sameFile.getAsBoolean()) {
      throw new SQLException("the file was replaced", "08006");
    }
    for (Read read : reads) {
      // The driver carries these two out by itself, where the engine's read-only mode has no say.
      if (startsWith(read, "backup") || startsWith(read, "restore")) {
        throw ToolException.refused("BACKUP and RESTORE write files.");
      }
    }
    if (reads.stream().anyMatch(read -> startsWith(read, "explain"))) {
      // Only a statement that runs notices that another process has changed the schema.
      execute("SELECT 1 FROM sqlite_master LIMIT 1");
    }
    for (Read read : reads) {
      warnOfNamesReadAsText(read);
    }
    ResourceWatch watch = new ResourceWatch(connection.getDatabase()::interrupt, fileBytes);
    try (watch) {
      readAll(reads);
    } catch (SQLException | UncheckedSqlException e) {
      Optional<ToolException> exceeded = watch.failure();
      if (exceeded.isPresent()) {
        throw exceeded.get();
      }
      throw e;
    }
  }

  private void readAll(List<Read> reads) throws SQLException {
    if (reads.size() == 1) {
      read(reads.get(0));
      return;
    }
    execute("BEGIN");
    thenAlways(
        () -> {
          for (Read read : reads) {
            read(read);
          }
        },
        () -> execute("ROLLBACK"));
  }

  private void read(Read read) throws SQLException {
    send(
        read.sql(),
        read.binds(),
        read,
        statement -> {
          ResultSet rows = statement.getResultSet();
          if (rows != null) {
            deliver(rows, read);
          }
        });
  }

  /**
   * SQLite reads a double-quoted name that it does not know as text, so a misspelling would look
   * like data. In backticks it is an error.
   */
  private void warnOfNamesReadAsText(Read read) {
    String sql = read.sql();
    if (read.purpose() != Read.Purpose.ROWS
        || sql.indexOf('"') < 0
        || !(startsWith(read, "select") || startsWith(read, "with"))) {
      return;
    }
    StringBuilder strict = new StringBuilder();
    int copied = 0;
    for (Token token : SqliteSyntax.SYNTAX.tokens(sql)) {
      if (sql.charAt(token.start()) == '"') {
        strict
            .append(sql, copied, token.start())
            .append('`')
            .append(token.text().replace("`", "``"))
            .append('`');
        copied = token.end();
      }
    }
    try {
      connection.prepareStatement(strict.append(sql, copied, sql.length()).toString()).close();
    } catch (SQLException e) {
      Matcher name = UNKNOWN_NAME.matcher(message(e));
      if (name.lookingAt()) {
        read.warnings().accept("\"" + name.group(2) + "\" is no column, so SQLite read it as text");
      }
    }
  }

  /**
   * A column has no fixed type, so each value is asked for its own. JDBC cannot ask that without
   * converting a real twice.
   */
  @Override
  protected ColumnReader reader(ResultSet rows, int column) throws SQLException {
    SafeStmtPtr statement = ((CoreStatement) rows.getStatement()).pointer;
    SafeStmtPtr.SafePtrFunction<@Nullable String, SQLException> cell =
        (engine, pointer) ->
            switch (engine.column_type(pointer, column - 1)) {
              case Codes.SQLITE_NULL -> null;
              case Codes.SQLITE_INTEGER -> Long.toString(engine.column_long(pointer, column - 1));
              case Codes.SQLITE_BLOB -> ResultColumn.hex(engine.column_blob(pointer, column - 1));
              default -> {
                String text = engine.column_text(pointer, column - 1);
                yield text == null || text.indexOf('\uFFFD') < 0
                    ? text
                    : ResultColumn.textOrHex(engine.column_blob(pointer, column - 1));
              }
            };
    return new ColumnReader(
        ColumnReader.typeOf(rows.getMetaData().getColumnType(column)),
        (same, sameColumn) -> statement.safeRun(cell));
  }

  @Override
  protected ToolException word(SQLException failure) {
    if (failure.getErrorCode() == SQLiteErrorCode.SQLITE_BUSY.code) {
      return lease().lockTimedOut();
    }
    if (message(failure).equalsIgnoreCase("out of memory")) {
      return ToolException.tooLarge("one value");
    }
    int code = failure.getErrorCode();
    if (code == SQLiteErrorCode.SQLITE_TOOBIG.code) {
      return ToolException.failed(
          "one value or row is larger than SQLite's limit of "
              + (ResourceWatch.MAX_VALUE_BYTES >> 20)
              + " MB. Build or read a smaller one.");
    }
    // Nothing but a temporary file is ever written.
    if (code == SQLiteErrorCode.SQLITE_FULL.code) {
      return TemporaryFiles.failure("is full");
    }
    if ((code == SQLiteErrorCode.SQLITE_CANTOPEN.code || code == SQLiteErrorCode.SQLITE_IOERR.code)
        && !TemporaryFiles.canBeMade()) {
      return TemporaryFiles.failure("cannot be written");
    }
    String text =
        message(failure)
            + (failure instanceof SQLiteException e ? " [" + e.getResultCode().name() + "]" : "");
    Matcher name = UNKNOWN_NAME.matcher(message(failure));
    return !name.lookingAt()
        ? ToolException.failed(text)
        : new UnknownNameException(
            ErrorKind.QUERY_FAILED,
            text,
            name.group(1).equals("table")
                ? UnknownNameException.Subject.TABLE
                : UnknownNameException.Subject.COLUMN,
            name.group(2));
  }

  private static boolean startsWith(Read read, String word) {
    return read.sql().regionMatches(true, 0, word, 0, word.length());
  }

  static String message(SQLException failure) {
    Matcher wrapped = WRAPPED_MESSAGE.matcher(String.valueOf(failure.getMessage()));
    return wrapped.matches() ? wrapped.group(1) : String.valueOf(failure.getMessage());
  }
}
