package mcpdb.engine.jdbc;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.logging.Logger;
import javax.sql.DataSource;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.driver.Connecting;
import org.jspecify.annotations.Nullable;

/**
 * Opens sessions for HikariCP. After a failure it makes no further attempt until another borrower
 * asks, since the pool's own retries of a wrong password could lock the account.
 */
final class SessionDataSource<S extends JdbcSession> implements DataSource {
  private record Failure(long attemptStart, Exception cause) {}

  private final ConnectionTarget target;
  private final SessionFactory<S> factory;
  private final Map<Connection, S> sessions = new ConcurrentHashMap<>();

  private final AtomicLong lastAsked = new AtomicLong(Long.MIN_VALUE);
  private volatile @Nullable Long openingSince;
  private volatile boolean closed;
  private volatile @Nullable Failure failure;

  SessionDataSource(ConnectionTarget target, SessionFactory<S> factory) {
    this.target = target;
    this.factory = factory;
  }

  /** {@code asked} is when a borrower began to wait. */
  void allowAttempt(long asked) {
    lastAsked.accumulateAndGet(asked, Math::max);
  }

  /** Whether an attempt for some earlier borrower has been under way for over a second. */
  boolean isStalledSinceBefore(long asked) {
    Long since = openingSince;
    return since != null
        && since < asked
        && System.nanoTime() - since > TimeUnit.SECONDS.toNanos(1);
  }

  /** A session that is still being opened is closed when it arrives. */
  void close() {
    closed = true;
  }

  Optional<ToolException> failureSince(long start) {
    return causeSince(start)
        .map(
            cause ->
                cause instanceof ToolException worded
                    ? worded
                    : cause instanceof SQLException e
                        ? factory.failure(e)
                        : Connecting.network(target, cause));
  }

  private Optional<Exception> causeSince(long start) {
    return Optional.ofNullable(failure)
        .filter(last -> last.attemptStart() >= start)
        .map(Failure::cause);
  }

  S of(Connection connection) {
    return requireNonNull(sessions.get(connection));
  }

  /** How many connections are open or being opened. */
  int open() {
    int pending = openingSince == null ? 0 : 1;
    sessions.keySet().removeIf(SessionDataSource::isClosed);

    return pending + sessions.size();
  }

  private static boolean isClosed(Connection connection) {
    try {
      return connection.isClosed();
    } catch (SQLException e) {
      return true;
    }
  }

  @Override
  public Connection getConnection() throws SQLException {
    if (causeSince(lastAsked.get()).isPresent()) {
      throw new SQLException("the last attempt failed");
    }
    open();
    long start = System.nanoTime();
    openingSince = start;
    try {
      S session = factory.open();
      if (closed) {
        session.close();
        throw new SQLException("the pool was closed");
      }
      sessions.put(session.connection(), session);

      return session.connection();
    } catch (SQLException | IOException | RuntimeException e) {
      failure = new Failure(start, e);
      throw new SQLException(e);
    } finally {
      openingSince = null;
    }
  }

  @Override
  public Connection getConnection(String user, String password) throws SQLException {
    throw new SQLFeatureNotSupportedException();
  }

  @Override
  public @Nullable PrintWriter getLogWriter() {
    return null;
  }

  @Override
  public void setLogWriter(PrintWriter out) {}

  @Override
  public void setLoginTimeout(int seconds) {}

  @Override
  public int getLoginTimeout() {
    return 1;
  }

  @Override
  public Logger getParentLogger() throws SQLFeatureNotSupportedException {
    throw new SQLFeatureNotSupportedException();
  }

  @Override
  public <T> T unwrap(Class<T> type) throws SQLException {
    throw new SQLFeatureNotSupportedException();
  }

  @Override
  public boolean isWrapperFor(Class<?> type) {
    return false;
  }
}
