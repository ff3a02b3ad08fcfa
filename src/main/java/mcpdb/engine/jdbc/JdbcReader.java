package mcpdb.engine.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import mcpdb.domain.call.Lease;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.driver.Connecting;
import mcpdb.driver.Turns;
import mcpdb.validation.sql.FunctionUse;
import mcpdb.validation.sql.SqlStatement;

/**
 * Runs reads on a pooled connection, under layer two. Nothing reaches a SQL engine by another way.
 */
public final class JdbcReader implements AutoCloseable {

  /**
   * A connection that died while idle fails at once. A later failure may be an administrator ending
   * the query, which must stay ended.
   */
  private static final long RETRY_WITHIN_NANOS = TimeUnit.SECONDS.toNanos(1);

  private enum Outcome {
    DONE,
    DEAD_CONNECTION,
    TOO_LARGE
  }

  private final ConnectionTarget target;
  private final JdbcDialect dialect;
  private final Turns turns = new Turns();
  private final HikariConnections pool;
  private final HikariConnections reserve;

  JdbcReader(ConnectionTarget target, JdbcDialect dialect) {
    this.target = target;
    this.dialect = dialect;
    this.pool = new HikariConnections(target, dialect);
    this.reserve = new HikariConnections(target, dialect);
  }

  /** The resources in this server's variant, which may take a connection to learn. */
  public SqlResources resources(Lease lease) {
    if (!dialect.knowsServer()) {
      connect(lease);
    }
    return dialect.resources();
  }

  /** The rows of one of the engine's {@code .sql} resources. */
  public List<Row> resource(Lease lease, String name) {
    return rows(lease, resources(lease).get(name));
  }

  /** The rows of one of our own statements. */
  public List<Row> rows(Lease lease, String sql, String... binds) {
    List<Row> rows = new ArrayList<>();
    run(lease, List.of(collecting(sql, List.of(binds), rows)));
    return rows;
  }

  /**
   * The rows of {@code sql}, which wraps a user's validated statement, after that statement's
   * function checks.
   */
  public List<Row> guarded(Lease lease, SqlStatement statement, String sql) {
    List<Row> rows = new ArrayList<>();
    guarded(lease, List.of(statement), List.of(collecting(sql, List.of(), rows)));
    return rows;
  }

  /** Runs reads that hold a user's validated statements, after their function checks. */
  public void guarded(Lease lease, List<SqlStatement> statements, List<Read> reads) {
    Set<FunctionUse> functions = new LinkedHashSet<>();
    for (SqlStatement statement : statements) {
      functions.addAll(statement.functions());
    }
    List<Read> all =
        new ArrayList<>(functions.isEmpty() ? List.of() : dialect.functionChecks(functions));
    all.addAll(reads);
    run(lease, all, statements.size() > 1 ? reads : List.of());
  }

  /** Runs a user's validated statement to its end, and returns how many rows it gave. */
  public long drain(Lease lease, SqlStatement statement) {
    AtomicLong count = new AtomicLong();
    Read.Handler counter =
        rows -> {
          for (count.set(0); rows.next(); count.incrementAndGet()) {
            lease.checkActive();
          }
          return true;
        };
    guarded(
        lease,
        List.of(statement),
        List.of(new Read(statement.text(), List.of(), 0, counter, warning -> {})));
    return count.get();
  }

  /** A read that puts its rows into a list. */
  public static Read collecting(String sql, List<String> binds, List<Row> into) {
    return Read.of(
        sql,
        binds,
        rows -> {
          into.clear();
          rows.forEach(into::add);
        });
  }

  void run(Lease lease, List<Read> reads) {
    run(lease, reads, List.of());
  }

  /** A failure of one of the {@code numbered} reads says which it was. */
  private void run(Lease lease, List<Read> reads, List<Read> numbered) {
    HikariConnections source = poolFor(lease);
    Outcome outcome =
        turns.take(
            lease,
            () -> {
              Outcome first = attempt(source, lease, reads, numbered, false);
              Outcome second =
                  first == Outcome.DEAD_CONNECTION
                      ? attempt(source, lease, reads, numbered, false)
                      : first;
              return second == Outcome.TOO_LARGE
                  ? attempt(source, lease, reads, numbered, true)
                  : second;
            });
    if (outcome != Outcome.DONE) {
      throw outcome == Outcome.TOO_LARGE
          ? ToolException.tooLarge("one row")
          : Connecting.lost(target);
    }
  }

  private HikariConnections poolFor(Lease lease) {
    return lease.isDiagnosis() ? reserve : pool;
  }

  private Outcome attempt(
      HikariConnections source,
      Lease lease,
      List<Read> reads,
      List<Read> numbered,
      boolean rowByRow) {
    Connection pooled = source.borrow(lease);
    long start = System.nanoTime();
    JdbcSession session = null;
    boolean reusable = false;
    try {
      session = new JdbcSession(pooled.unwrap(Connection.class), dialect, lease, rowByRow);
      lease.setRunning(session);
      dialect.run(session, reads);
      reusable = true;
      return Outcome.DONE;
    } catch (SQLException e) {
      lease.checkActive();
      if (dialect.isTooLarge(e)) {
        return Outcome.TOO_LARGE;
      }
      if (session == null || dialect.isBroken(e)) {
        source.dropIdle();
        if (System.nanoTime() - start > RETRY_WITHIN_NANOS) {
          throw Connecting.lost(target);
        }
        return Outcome.DEAD_CONNECTION;
      }
      reusable = true;
      int position = session.current() == null ? -1 : numbered.indexOf(session.current());
      ToolException failure = dialect.queryFailure(e, session);
      throw position < 0
          ? failure
          : failure.withHint(
              "This was statement " + (position + 1) + " of " + numbered.size() + ".");
    } catch (ToolException e) {
      reusable = true;
      throw e;
    } finally {
      lease.setRunning(null);
      // A cancellation may still be on its way, and must not hit the next borrower.
      source.release(
          pooled, reusable && session != null && !session.isDiscarded() && !lease.isStopped());
    }
  }

  /** Opens a connection, and leaves it idle. */
  void connect(Lease lease) {
    HikariConnections source = poolFor(lease);
    turns.take(
        lease,
        () -> {
          source.release(source.borrow(lease), true);
          return source;
        });
  }

  @Override
  public void close() {
    pool.close();
    reserve.close();
  }
}
