package mcpdb.engine.mysql;

import com.mysql.cj.jdbc.JdbcConnection;
import java.io.IOException;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.target.ConnectionTarget;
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
              + ")|(?:show|explain|describe|desc)"
              + WORD_END
              + "|analyze\\s*+(?:format\\s*+=\\s*+\\w++\\s*+)?(?:\\(|(?:select|with|values)"
              + WORD_END
              + "))");

  private static final Pattern OWN_LIMIT = Pattern.compile("(?i)\\slimit \\d+$");

  /** About what a second connection costs. */
  private static final long PATIENCE_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

  private static final int REWRITTEN_QUERY = 1003;
  private static final int VALUE_DROPPED = 1301;

  private final JdbcConnection connection;
  private final Lockdown lockdown;
  private final ConnectionPool<MysqlSession> pool;
  private final ConnectionTarget target;
  private final Set<String> allowedFunctions;
  private boolean inDoubt;
  private boolean tainted;

  MysqlSession(
      JdbcConnection connection,
      Lockdown lockdown,
      ConnectionPool<MysqlSession> pool,
      ConnectionTarget target,
      Set<String> allowedFunctions) {
    super(connection);
    this.connection = connection;
    this.lockdown = lockdown;
    this.pool = pool;
    this.target = target;
    this.allowedFunctions = allowedFunctions;
  }

  @Override
  protected void limit(int statementMillis, int lockMillis) throws SQLException {
    lockdown.limitTime(this, statementMillis, lockMillis);
  }

  @Override
  protected void transact(Batch batch) throws SQLException {
    boolean snapshot = batch.count(Read.Purpose.ROWS) > 1;
    StoredFunctions functions = new StoredFunctions(batch.functions(), allowedFunctions);
    thenAlways(
        () -> {
          if (snapshot) {
            execute("START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY");
          }
          if (functions.needCatalog(this, lockdown.nativeFunctions())) {
            send(functions.check());
          }
          for (Read read : batch.reads()) {
            restoreIfInDoubt();
            send(read);
          }
        },
        () -> {
          if (snapshot) {
            execute("ROLLBACK AND NO CHAIN NO RELEASE");
          }
          // More may have changed than what a restore covers, such as the time zone.
          if (tainted) {
            discard();
          } else {
            restoreIfInDoubt();
          }
        });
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
    inDoubt = true;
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
    inDoubt = !lockdown.isIntact(connection);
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
}
