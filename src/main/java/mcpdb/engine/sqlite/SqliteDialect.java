package mcpdb.engine.sqlite;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.error.UnknownNameException;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.driver.Connecting;
import mcpdb.engine.jdbc.CellReader;
import mcpdb.engine.jdbc.JdbcDialect;
import mcpdb.engine.jdbc.JdbcSession;
import mcpdb.engine.jdbc.Read;
import mcpdb.engine.jdbc.SqlResources;
import mcpdb.validation.sql.ReadOnlyQueryValidator;
import mcpdb.validation.sql.SqlSyntax;
import mcpdb.validation.sql.Token;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;
import org.sqlite.SQLiteLimits;
import org.sqlite.core.Codes;
import org.sqlite.core.CoreStatement;
import org.sqlite.core.SafeStmtPtr;

/**
 * Opens SQLite files and reads from them. The engine runs in this process, so the watchdog's
 * interrupt is its time limit.
 */
final class SqliteDialect implements JdbcDialect {
  private static final SqlResources RESOURCES = new SqlResources(SqliteDialect.class, "");
  private static final Pattern UNKNOWN_NAME =
      Pattern.compile("no such (table|column): \"?([^\"]+)");
  private static final Pattern WRAPPED_MESSAGE = Pattern.compile("(?s)\\[\\w+] [^(]*\\((.*)\\)");

  private final ConnectionTarget target;
  private final @Nullable Path file;

  /**
   * Which file each connection opened. One that was replaced since would go on showing its old
   * rows.
   */
  private final Map<Connection, Object> identities =
      Collections.synchronizedMap(new WeakHashMap<>());

  SqliteDialect(ConnectionTarget target) {
    this.target = target;
    this.file = target.equals(SqliteEngine.SAMPLE) ? null : Path.of(target.database());
  }

  @Override
  public SqlSyntax syntax() {
    return SqliteSyntax.SYNTAX;
  }

  @Override
  public SqlResources resources() {
    return RESOURCES;
  }

  @Override
  public Connection connect(int lockTimeoutMillis) throws SQLException {
    if (file != null && !Files.isRegularFile(file)) {
      throw Connecting.cannotConnect(
          "there is no database file at "
              + file
              + ". A relative path starts at the server's working folder; write sqlite:///absolute/path.");
    }
    Object identity = identity();
    SQLiteConfig config = new SQLiteConfig();
    config.setReadOnly(file != null);
    config.setBusyTimeout(lockTimeoutMillis);
    config.setGetGeneratedKeys(false);
    SQLiteConnection connection =
        (SQLiteConnection)
            config.createConnection("jdbc:sqlite:" + (file == null ? ":memory:" : file.toUri()));
    try (Statement statement = connection.createStatement()) {
      if (file == null) {
        statement.executeUpdate(RESOURCES.get("sample_shop"));
      }
      // A read-only open still lets ATTACH and VACUUM INTO create files.
      connection.setLimit(SQLiteLimits.SQLITE_LIMIT_ATTACHED, 0);
      connection.setLimit(
          SQLiteLimits.SQLITE_LIMIT_SQL_LENGTH, 4 * ReadOnlyQueryValidator.MAX_CHARACTERS);
      statement.execute("PRAGMA query_only = 1");
      // Opening reads nothing, so this is what finds a file that is no database.
      statement.execute("PRAGMA schema_version");
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
    identities.put(connection, identity);
    return connection;
  }

  private Object identity() {
    try {
      return file == null
          ? ""
          : requireNonNullElse(Files.readAttributes(file, BasicFileAttributes.class).fileKey(), "");
    } catch (IOException e) {
      return "gone";
    }
  }

  @Override
  public void run(JdbcSession session, List<Read> reads) throws SQLException {
    if (!identity().equals(identities.get(session.connection()))) {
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
      session.execute("SELECT 1 FROM sqlite_master LIMIT 1");
    }
    for (Read read : reads) {
      warnOfNamesReadAsText(session.connection(), read);
    }
    if (reads.size() == 1) {
      session.read(reads.get(0));
      return;
    }
    session.execute("BEGIN");
    session.thenAlways(
        () -> {
          for (Read read : reads) {
            session.read(read);
          }
        },
        () -> session.execute("ROLLBACK"));
  }

  /**
   * SQLite reads a double-quoted name that it does not know as text, so a misspelling would look
   * like data. In backticks it is an error.
   */
  private void warnOfNamesReadAsText(Connection connection, Read read) {
    String sql = read.sql();
    if (read.maxRows() == 0
        || sql.indexOf('"') < 0
        || !(startsWith(read, "select") || startsWith(read, "with"))) {
      return;
    }
    StringBuilder strict = new StringBuilder();
    int copied = 0;
    for (Token token : syntax().tokens(sql)) {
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
  public CellReader cellReader(ResultSet rows, int column) throws SQLException {
    SafeStmtPtr statement = ((CoreStatement) rows.getStatement()).pointer;
    SafeStmtPtr.SafePtrFunction<@Nullable String, SQLException> cell =
        (engine, pointer) ->
            switch (engine.column_type(pointer, column - 1)) {
              case Codes.SQLITE_NULL -> null;
              case Codes.SQLITE_INTEGER -> Long.toString(engine.column_long(pointer, column - 1));
              case Codes.SQLITE_BLOB -> CellReader.hex(engine.column_blob(pointer, column - 1));
              default -> engine.column_text(pointer, column - 1);
            };
    return (same, sameColumn) -> statement.safeRun(cell);
  }

  @Override
  public ToolException connectFailure(SQLException failure) {
    return Connecting.cannotConnect(
        "the database "
            + target
            + " cannot be opened: "
            + message(failure)
            + ". Check the path and the file's permissions.");
  }

  @Override
  public ToolException queryFailure(SQLException failure, JdbcSession session) {
    if (failure.getErrorCode() == SQLiteErrorCode.SQLITE_BUSY.code) {
      return session.lease().lockTimedOut();
    }
    if (message(failure).equalsIgnoreCase("out of memory")) {
      return ToolException.tooLarge("one value");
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

  private static String message(SQLException failure) {
    Matcher wrapped = WRAPPED_MESSAGE.matcher(String.valueOf(failure.getMessage()));
    return wrapped.matches() ? wrapped.group(1) : String.valueOf(failure.getMessage());
  }
}
