package mcpdb.engine.mysql;

import com.mysql.cj.jdbc.JdbcConnection;
import java.io.IOException;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.TimeUnit;
import mcpdb.domain.call.Lease;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.domain.text.BoundValues;
import mcpdb.engine.jdbc.ColumnReader;
import mcpdb.engine.jdbc.JdbcSession;
import mcpdb.engine.sql.Batch;
import mcpdb.engine.sql.Read;
import mcpdb.engine.sql.UncheckedSqlException;

/** Layer two: a session that the server holds read-only. */
final class MysqlSession extends JdbcSession {
  /** About what a second connection costs. */
  private static final long PATIENCE_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

  private static final long PATIENCE_AHEAD_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  private final JdbcConnection connection;
  private final Lockdown lockdown;
  private final MysqlConnector connector;
  private final Script script = new Script(this);
  private final ConnectionTarget target;

  private boolean inDoubt;
  private boolean tainted;

  private final Warnings warnings;

  MysqlSession(
      JdbcConnection connection,
      Lockdown lockdown,
      MysqlConnector connector,
      ConnectionTarget target) {
    super(connection);
    this.connection = connection;
    this.lockdown = lockdown;
    this.connector = connector;
    this.target = target;
    this.warnings = new Warnings(connection, lockdown);
  }

  @Override
  protected void limit(int statementMillis, int lockMillis) throws SQLException {
    lockdown.limitTime(script, statementMillis, lockMillis);
    if (!lockdown.isReadBack()) {
      script.flush();
      lockdown.readBack(connection);
      if (lockdown.takesPipelines()) {
        script.sendThrough(new Pipeline(connection));
      }
      connector.noteSession(script.isPipelined());
    }
  }

  @Override
  protected void transact(Batch batch) throws SQLException {
    boolean transaction =
        batch.count(Read.Purpose.ROWS) > 1
            || (!batch.isOwn() && lockdown.readOnly() != Lockdown.ReadOnly.SESSION);
    batch.reads().forEach(read -> StatementForms.requireQuery(read.sql()));
    thenAlways(
        () -> {
          restoreIfInDoubt(batch.isOwn());
          for (String setting : batch.preamble()) {
            set(setting);
          }
          if (transaction) {
            lockdown.begin(script);
          }
          if (goesAtOnce(batch)) {
            sendAtOnce(batch);
            return;
          }
          for (Read read : batch.reads()) {
            restoreIfInDoubt(false);
            add(read, false);
            script.flush();
          }
        },
        () -> {
          // More may have changed than what a restore covers, such as the time zone or a variable.
          if (tainted || (inDoubt && batch.reach().mayRunFunctions())) {
            discard();
          } else if (lockdown.isInTransaction()) {
            lockdown.end(script);
            script.flush();
          }
        });
  }

  /**
   * A user's statements go at once only if each has a cap, so that none needs to be stopped, and
   * none is known to reach a function.
   */
  private boolean goesAtOnce(Batch batch) {
    return script.isPipelined()
        && batch.reads().size() > 1
        && batch.reads().stream().noneMatch(read -> StatementForms.mayNameFile(read.sql()))
        && (batch.isOwn()
            || (!batch.rowByRow()
                && batch.preamble().isEmpty()
                && !batch.reach().mayRunFunctions()
                && lease().purpose() != Lease.Purpose.EXPORT
                && batch.reads().stream()
                    .allMatch(read -> read.purpose() == Read.Purpose.ROWS && read.maxRows() > 0)));
  }

  /**
   * No answer can be waited for, so each of a user's statements is followed by all that its answer
   * might call for.
   */
  private void sendAtOnce(Batch batch) throws SQLException {
    for (Read read : batch.reads()) {
      add(read, true);
      if (!batch.isOwn()) {
        script.add(warnings.step(read));
        lockdown.restore(script);
      }
    }
    if (!batch.isOwn()) {
      lockdown.end(script);
    }
    script.flush();
  }

  @Override
  protected void tidy() throws SQLException {
    restoreIfInDoubt(false);
  }

  private void set(String setting) throws SQLException {
    StatementForms.requireHarmlessSetting(setting);
    tainted = true;
    execute(setting);
  }

  @Override
  public boolean holdsReadOnly() {
    return lockdown.readOnly() != Lockdown.ReadOnly.NOTHING;
  }

  @Override
  public boolean holdsTimeLimit() {
    return lockdown.holdsTimeLimit();
  }

  /** A user's statement is sent only once the restore is known to have worked. */
  private void restoreIfInDoubt(boolean withNext) throws SQLException {
    if (inDoubt) {
      lockdown.restore(script);
      inDoubt = false;
      if (!withNext) {
        script.flush();
      }
    }
  }

  /**
   * {@code followed} tells whether the script goes on to ask for the warnings, and to restore the
   * session.
   */
  private void add(Read read, boolean followed) throws SQLException {
    requireNoFile(read.sql());
    String sql = limited(read);
    inDoubt = !followed && read.purpose() != Read.Purpose.CATALOG;
    script.add(
        new Script.Step(sql, read.binds(), read, statement -> take(statement, read, followed)));
  }

  void send(Script.Step step) throws SQLException {
    try {
      send(step.sql(), step.binds(), step.read(), step.results());
    } catch (UncheckedSqlException e) {
      throw e.failure();
    }
    // MySQL's time limit ends SLEEP, BENCHMARK and EXPLAIN ANALYZE with an answer that looks whole.
    if (step.read() != null && lease().isOverdue()) {
      throw lease().timedOut();
    }
  }

  /** Closes the connection without reading what the server still sends. */
  void cut() {
    discard();
    connection.getSession().forceClose();
  }

  /**
   * A read-only session still writes files. The server prepares a statement that would as one
   * without columns.
   */
  private void requireNoFile(String sql) throws SQLException {
    if (StatementForms.mayNameFile(sql)) {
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
   * The session's row limit stays at that of users' reads where it can, since behind a proxy
   * changing it is a round trip.
   */
  private String limited(Read read) {
    String sql = read.sql();
    boolean givesRows = StatementForms.givesRows(sql);
    if (givesRows && StatementForms.endsInLimit(sql)) {
      return sql;
    }
    if (givesRows && read.purpose() == Read.Purpose.CATALOG) {
      return sql + "\nLIMIT " + Lockdown.NO_LIMIT;
    }
    // A limit would show in a plan, and change it.
    lockdown.limitRows(script, givesRows ? read.maxRows() : 0);
    return sql;
  }

  private void take(Statement statement, Read read, boolean followed) throws SQLException {
    ResultSet rows = statement.getResultSet();
    if (rows != null && !deliver(rows, read) && !skipRest(rows)) {
      return;
    }
    inDoubt &= !lockdown.isIntact(connection);
    tainted |= Lockdown.isChanged(connection);
    warnings.noteAnswer();
    if (read.purpose() == Read.Purpose.ROWS && !followed) {
      warnings.ask(statement, read, lease());
    }
  }

  /**
   * The protocol cannot close a result early, so one that goes on is stopped at the server. Returns
   * whether it came to its own end.
   */
  private boolean skipRest(ResultSet rows) throws SQLException {
    long start = System.nanoTime();
    while (rows.next()) {
      long waited = System.nanoTime() - start;
      if (!script.isAhead() && waited > PATIENCE_NANOS) {
        stop(rows);
        return false;
      }
      if (waited > PATIENCE_AHEAD_NANOS) {
        // KILL QUERY could hit a later statement, so they are all sent again, one at a time.
        cut();
        throw new Batch.TooLarge();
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
    cut();
  }

  /**
   * Sends KILL from another session, which the driver does not while rows are streaming. Behind a
   * load balancer that one may be on another server, where the id is someone else's; then nothing
   * is sent, and false returned.
   */
  private boolean kill(String what) {
    return connector
        .pool()
        .useToCancel(
            other -> {
              if (!other.lockdown.identity().equals(lockdown.identity())) {
                return false;
              }
              try (Statement statement = other.connection.createStatement()) {
                other.exclusively(
                    () -> statement.execute("KILL " + what + " " + connection.getId()));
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
