package mcpdb.engine.mysql;

import com.mysql.cj.jdbc.JdbcConnection;
import java.io.IOException;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.domain.text.BoundValues;
import mcpdb.driver.ConnectionPool;
import mcpdb.engine.jdbc.ColumnReader;
import mcpdb.engine.jdbc.JdbcSession;
import mcpdb.engine.sql.Batch;
import mcpdb.engine.sql.Read;

/** Layer two: a session that the server holds read-only. */
final class MysqlSession extends JdbcSession {
  private static final String WORD_END = "(?![\\w$\\P{ASCII}])";

  /**
   * A read-only session still runs SET GLOBAL, KILL and FLUSH, and one CALL, SET STATEMENT or BEGIN
   * NOT ATOMIC can lift the mode and then write. A statement that starts like this can do neither.
   */
  private static final Pattern QUERY =
      Pattern.compile(
          "(?i)\\s*+(?:(?<rows>\\(|(?:select|with|table|values)"
              + WORD_END
              + ")|(?:show|explain|describe|desc|checksum)"
              + WORD_END
              + "|analyze\\s*+(?:format\\s*+=\\s*+\\w++\\s*+)?(?:\\(|(?:select|with|values)"
              + WORD_END
              + "))");

  private static final String ASSIGNMENT =
      "\\s*+(?:(?:session\\s++|local\\s++|@@(?:session\\.)?)?(?:"
          + MysqlSyntax.HARMLESS_SETTINGS
          + ")|@\\w++)\\s*+:?=\\s*+(?:'(?:[^'\\\\]++|''|\\\\.)*+'|\"[^\"\\\\]*+\"|[-+]?[\\w.]++)\\s*+";

  private static final Pattern SETTING =
      Pattern.compile(
          "(?is)set\\s(?:\\s*+names\\s++'?utf8mb4'?|" + ASSIGNMENT + "(?:," + ASSIGNMENT + ")*+)");

  private static final Pattern OWN_LIMIT = Pattern.compile("(?i)\\slimit \\d+$");

  /** About what a second connection costs. */
  private static final long PATIENCE_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

  private static final int REWRITTEN_QUERY = 1003;
  private static final int VALUE_DROPPED = 1301;

  private final JdbcConnection connection;
  private final Lockdown lockdown;
  private final ConnectionPool<MysqlSession> pool;
  private final ConnectionTarget target;

  private boolean inDoubt;
  private boolean tainted;

  MysqlSession(
      JdbcConnection connection,
      Lockdown lockdown,
      ConnectionPool<MysqlSession> pool,
      ConnectionTarget target) {
    super(connection);
    this.connection = connection;
    this.lockdown = lockdown;
    this.pool = pool;
    this.target = target;
  }

  @Override
  protected void limit(int statementMillis, int lockMillis) throws SQLException {
    lockdown.limitTime(this, statementMillis, lockMillis);
  }

  @Override
  protected void transact(Batch batch) throws SQLException {
    boolean own = batch.count(Read.Purpose.CATALOG) == batch.reads().size();
    boolean transaction =
        batch.count(Read.Purpose.ROWS) > 1
            || (!own && lockdown.readOnly() != Lockdown.ReadOnly.SESSION);
    thenAlways(
        () -> {
          for (String setting : batch.preamble()) {
            set(setting);
          }
          if (transaction) {
            lockdown.begin(this);
          }
          for (Read read : batch.reads()) {
            restoreIfInDoubt();
            send(read);
          }
        },
        () -> {
          if (transaction) {
            lockdown.end(this);
          }
          // More may have changed than what a restore covers, such as the time zone or a variable.
          if (tainted || (inDoubt && batch.reach().mayRunFunctions())) {
            discard();
          } else {
            restoreIfInDoubt();
          }
        });
  }

  private void set(String setting) throws SQLException {
    if (!SETTING.matcher(setting).matches()) {
      throw ToolException.refused(
          "the driver does not read this as a harmless setting. Write SET name = value, without comments.");
    }
    tainted = true;
    execute(setting);
  }

  @Override
  protected boolean holdsReadOnly() {
    return lockdown.readOnly() != Lockdown.ReadOnly.NOTHING;
  }

  @Override
  protected boolean holdsTimeLimit() {
    return lockdown.holdsTimeLimit();
  }

  private void restoreIfInDoubt() throws SQLException {
    if (inDoubt) {
      lockdown.restore(this);
      inDoubt = false;
    }
  }

  private void send(Read read) throws SQLException {
    Matcher start = QUERY.matcher(read.sql());
    if (!start.lookingAt()) {
      throw ToolException.refused(
          "the driver does not read this as a query. Start it with SELECT, WITH, SHOW or EXPLAIN.");
    }
    requireNoFile(read.sql());
    String sql = limited(read, start.group("rows") != null);
    inDoubt = read.purpose() != Read.Purpose.CATALOG;
    send(sql, read.binds(), read, statement -> take(statement, read));
    // MySQL's time limit ends SLEEP, BENCHMARK and EXPLAIN ANALYZE with an answer that looks whole.
    if (lease().isOverdue()) {
      throw lease().timedOut();
    }
  }

  /**
   * A read-only session still writes files. The server prepares a statement that would as one
   * without columns.
   */
  private void requireNoFile(String sql) throws SQLException {
    String lower = sql.toLowerCase(Locale.ROOT);
    if (lower.contains("into") && (lower.contains("outfile") || lower.contains("dumpfile"))) {
      long start = System.nanoTime();
      try (PreparedStatement prepared = connection.serverPrepareStatement(sql)) {
        lease().trace("-- prepare, without running\n" + sql, start);
        if (prepared.getMetaData() == null) {
          throw ToolException.refused(
              "the server would not send this statement's rows back. Leave INTO out.");
        }
      }
    }
  }

  /**
   * The session's row limit stays at that of users' reads where it can, since changing it is a
   * round trip.
   */
  private String limited(Read read, boolean givesRows) throws SQLException {
    String sql = read.sql();
    if (givesRows
        && OWN_LIMIT.matcher(sql).region(Math.max(0, sql.length() - 30), sql.length()).find()) {
      return sql;
    }
    if (givesRows && read.purpose() == Read.Purpose.CATALOG) {
      return sql + "\nLIMIT " + Lockdown.NO_LIMIT;
    }
    // A limit would show in a plan, and change it.
    lockdown.limitRows(this, givesRows ? read.maxRows() : 0);
    return sql;
  }

  private void take(Statement statement, Read read) throws SQLException {
    ResultSet rows = statement.getResultSet();
    if (rows != null && !deliver(rows, read) && !skipRest(rows)) {
      return;
    }
    inDoubt &= !lockdown.isIntact(connection);
    tainted |= Lockdown.isChanged(connection);
    if (read.purpose() == Read.Purpose.ROWS) {
      reportWarnings(statement, read);
    }
  }

  private void reportWarnings(Statement statement, Read read) throws SQLException {
    // The driver asks for them only if the answer counted some.
    long start = System.nanoTime();
    SQLWarning first = statement.getWarnings();
    if (first != null) {
      lease().trace("SHOW WARNINGS", start);
    }
    for (SQLWarning warning = first; warning != null; warning = warning.getNextWarning()) {
      if (warning.getErrorCode() == VALUE_DROPPED) {
        throw ToolException.failed(
            warning.getMessage() + " [1301], and would read as NULL. Ask for a part of the value.");
      }
      if (warning.getErrorCode() != REWRITTEN_QUERY) {
        read.warnings().accept(String.valueOf(warning.getMessage()));
      }
    }
    if (lockdown.serverHas("ANSI_QUOTES") && read.sql().contains("\"")) {
      read.warnings()
          .accept("ANSI_QUOTES is off here: double quotes hold a string, backticks a name");
    }
    if (lockdown.serverHas("NO_BACKSLASH_ESCAPES") && read.sql().contains("\\")) {
      read.warnings()
          .accept("NO_BACKSLASH_ESCAPES is off here: a backslash in a string is written twice");
    }
  }

  /**
   * The protocol cannot close a result early, so one that goes on is stopped at the server. Returns
   * whether it came to its own end.
   */
  private boolean skipRest(ResultSet rows) throws SQLException {
    long start = System.nanoTime();
    while (rows.next()) {
      if (System.nanoTime() - start > PATIENCE_NANOS) {
        stop(rows);
        return false;
      }
    }
    return true;
  }

  /** KILL QUERY keeps the snapshot for the call's other statements. */
  private void stop(ResultSet rows) {
    long start = System.nanoTime();
    try {
      if (kill("QUERY")) {
        lease().trace("KILL QUERY " + connection.getId(), start);
        while (rows.next()) {
          lease().checkActive();
        }
        return;
      }
    } catch (SQLException e) {
      if (e.getErrorCode() == MysqlFailures.INTERRUPTED) {
        return;
      }
    } catch (ToolException e) {
      lease().checkActive();
    }
    // Without a second connection, closing this one is what stops the server.
    discard();
    connection.getSession().forceClose();
  }

  /**
   * Sends KILL from another session, which the driver does not while rows are streaming. Behind a
   * load balancer that one may be on another server, where the id is someone else's; then nothing
   * is sent, and false returned.
   */
  private boolean kill(String what) {
    return pool.useToCancel(
        other -> {
          if (!other.lockdown.identity().equals(lockdown.identity())) {
            return false;
          }
          try (Statement statement = other.connection.createStatement()) {
            statement.execute("KILL " + what + " " + connection.getId());
            return true;
          } catch (SQLException e) {
            if (other.isBroken(e)) {
              throw new IOException(e);
            }
            return false;
          }
        });
  }

  /**
   * The session of a stopped call is never used again, and KILL QUERY could overtake the statement
   * or end only one SLEEP.
   */
  @Override
  public void cancel() {
    kill("CONNECTION");
  }

  /** This size asks for a stream. setMaxRows would send a statement of its own. */
  @Override
  protected void configure(Statement statement, Read read) throws SQLException {
    statement.setFetchSize(Integer.MIN_VALUE);
  }

  @Override
  protected ColumnReader reader(ResultSet rows, int column) {
    return MysqlCells.reader(rows, column);
  }

  @Override
  protected boolean isBroken(SQLException failure) {
    return !MysqlFailures.isTooLarge(failure)
        && (super.isBroken(failure) || MysqlFailures.isClosed(failure));
  }

  @Override
  protected ToolException word(SQLException failure) {
    return MysqlFailures.querying(failure, this, target);
  }

  @Override
  protected String literal(String value) {
    return BoundValues.backslashLiteral(value);
  }
}
