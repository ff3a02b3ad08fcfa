package mcpdb.engine.jdbc;

import static java.util.Objects.requireNonNull;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLTransientConnectionException;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.logging.Logger;
import javax.sql.DataSource;
import mcpdb.domain.call.Lease;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.driver.Connecting;
import mcpdb.driver.Turns;
import org.jspecify.annotations.Nullable;

/**
 * A HikariCP pool that starts on first use. HikariCP connects in the background and reports a
 * failure only when the borrower's time is up, so a borrower that will find no idle connection
 * opens one itself, learns of any failure at once, and hands it in.
 */
final class HikariConnections implements AutoCloseable {
  /** HikariCP's shortest wait. */
  private static final int WAIT_MILLIS = 250;

  static {
    // Checking a connection costs a round trip, so only one that idled long enough to be lost
    // silently is checked.
    System.setProperty("com.zaxxer.hikari.aliveBypassWindowMs", "30000");
  }

  private final ConnectionTarget target;
  private final JdbcDialect dialect;
  private final Queue<Connection> handedIn = new ConcurrentLinkedQueue<>();
  private volatile @Nullable HikariDataSource pool;

  HikariConnections(ConnectionTarget target, JdbcDialect dialect) {
    this.target = target;
    this.dialect = dialect;
  }

  /** The connection must come back through {@link #release}. */
  Connection borrow(Lease lease) {
    while (true) {
      HikariDataSource source = pool;
      if (source == null
          || source.getHikariPoolMXBean().getIdleConnections() + handedIn.size() == 0) {
        source = handIn(lease);
      }
      try {
        return source.getConnection();
      } catch (SQLTransientConnectionException e) {
        lease.checkActive();
      } catch (SQLException e) {
        throw dialect.connectFailure(e);
      }
    }
  }

  private HikariDataSource handIn(Lease lease) {
    int lockTimeout = lease.lockTimeoutMillis();
    long start = System.nanoTime();
    Connection connection =
        Connecting.open(
            lease,
            target,
            () -> dialect.connect(lockTimeout),
            failure ->
                failure instanceof SQLException e
                    ? dialect.connectFailure(e)
                    : Connecting.network(target, failure));
    lease.trace("-- connect to " + target, start);
    try {
      HikariDataSource source = start(connection, lockTimeout);
      handedIn.add(connection);
      return source;
    } catch (SQLException e) {
      closeQuietly(connection);
      throw dialect.connectFailure(e);
    }
  }

  private synchronized HikariDataSource start(Connection model, int lockTimeout)
      throws SQLException {
    if (pool == null) {
      HikariConfig config = new HikariConfig();
      config.setDataSource(new Source(lockTimeout));
      config.setPoolName(target.engine());
      config.setMaximumPoolSize(Turns.AT_ONCE);
      config.setMinimumIdle(0);
      config.setIdleTimeout(TimeUnit.MINUTES.toMillis(5));
      config.setKeepaliveTime(0);
      config.setConnectionTimeout(WAIT_MILLIS);
      config.setValidationTimeout(2000);
      config.setInitializationFailTimeout(-1);
      // HikariCP resets whatever differs from its settings, which would undo the dialect's
      // lock-down.
      config.setReadOnly(model.isReadOnly());
      config.setAutoCommit(model.getAutoCommit());
      pool = new HikariDataSource(config);
    }
    return pool;
  }

  void release(Connection connection, boolean reusable) {
    if (reusable) {
      closeQuietly(connection);
    } else {
      requireNonNull(pool).evictConnection(connection);
    }
  }

  /** One dead connection usually means that the idle ones are dead too. */
  void dropIdle() {
    requireNonNull(pool).getHikariPoolMXBean().softEvictConnections();
    dropHandedIn();
  }

  @Override
  public void close() {
    HikariDataSource source = pool;
    if (source != null) {
      source.close();
    }
    dropHandedIn();
  }

  private void dropHandedIn() {
    for (Connection spare = handedIn.poll(); spare != null; spare = handedIn.poll()) {
      closeQuietly(spare);
    }
  }

  private static void closeQuietly(Connection connection) {
    try {
      connection.close();
    } catch (SQLException e) {
      // The connection is gone either way.
    }
  }

  /**
   * Gives HikariCP the connections that borrowers opened; it connects only when two of them raced
   * for one.
   */
  private final class Source implements DataSource {
    private final int lockTimeout;

    Source(int lockTimeout) {
      this.lockTimeout = lockTimeout;
    }

    @Override
    public Connection getConnection() throws SQLException {
      Connection ready = handedIn.poll();
      return ready != null ? ready : dialect.connect(lockTimeout);
    }

    @Override
    public Connection getConnection(String user, String password) throws SQLException {
      return getConnection();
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
}
