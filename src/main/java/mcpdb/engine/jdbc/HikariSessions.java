package mcpdb.engine.jdbc;

import static java.util.Objects.requireNonNull;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import mcpdb.domain.call.Lease;
import mcpdb.domain.call.Threads;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.driver.Connecting;
import mcpdb.driver.ConnectionPool;
import mcpdb.driver.ConnectionSource;
import mcpdb.driver.DriverSettings;
import org.jspecify.annotations.Nullable;

/** One target's sessions, in a HikariCP pool that starts on first use. */
public final class HikariSessions<S extends JdbcSession> implements ConnectionSource<S> {
  /** HikariCP's shortest wait. It reports a failure to connect only when a wait is over. */
  private static final int WAIT_MILLIS = 250;

  private record Pool<S extends JdbcSession>(
      HikariDataSource hikari, SessionDataSource<S> sessions) {
    void close() {
      sessions.close();
      hikari.close();
    }
  }

  private record Loan(HikariDataSource from, Connection connection) {}

  private final ConnectionTarget target;
  private final SessionFactory<S> factory;
  private final Map<S, Loan> loans = new ConcurrentHashMap<>();
  private volatile @Nullable Pool<S> pool;
  private int size;

  private HikariSessions(ConnectionTarget target, SessionFactory<S> factory) {
    this.target = target;
    this.factory = factory;
  }

  public static <S extends JdbcSession> ConnectionPool<S> pool(
      ConnectionTarget target, DriverSettings settings, SessionFactory<S> factory) {
    return new ConnectionPool<>(target, settings, new HikariSessions<>(target, factory));
  }

  @Override
  public S borrow(Lease lease) {
    return lease.offTheClock(
        () -> {
          long start = System.nanoTime();
          int limit = lease.limits().connectTimeoutMillis();
          while (true) {
            Pool<S> current = started();
            current.sessions().allowAttempt(start);
            try {
              return lend(current, lease, start);
            } catch (SQLException e) {
              lease.checkActive();
              Optional<ToolException> failure = current.sessions().failureSince(start);
              boolean late = System.nanoTime() - start > TimeUnit.MILLISECONDS.toNanos(limit);
              // HikariCP opens one at a time, so others would wait behind its back-off or a stalled
              // login.
              if (failure.isPresent() || late || current.sessions().isStalledSinceBefore(start)) {
                retire(current);
              }
              if (failure.isPresent() || late) {
                throw failure.orElseGet(
                    () -> Connecting.noAnswer(target, " within " + limit + " ms"));
              }
            }
          }
        });
  }

  private S lend(Pool<S> from, Lease lease, long start) throws SQLException {
    Connection pooled = from.hikari().getConnection();
    S session = from.sessions().of(pooled.unwrap(Connection.class));
    if (session.isNew()) {
      lease.trace("-- connect to " + target, start);
    }
    loans.put(session, new Loan(from.hikari(), pooled));
    return session;
  }

  private synchronized Pool<S> started() {
    if (size == 0) {
      throw Connecting.lost(target);
    }
    Pool<S> current = pool;
    if (current == null) {
      SessionDataSource<S> sessions = new SessionDataSource<>(target, factory);
      HikariConfig config = new HikariConfig();
      config.setDataSource(sessions);
      config.setPoolName(target.engine());
      config.setMaximumPoolSize(size);
      config.setMinimumIdle(0);
      config.setIdleTimeout(TimeUnit.MINUTES.toMillis(5));
      config.setKeepaliveTime(0);
      config.setConnectionTimeout(WAIT_MILLIS);
      config.setValidationTimeout(2000);
      config.setInitializationFailTimeout(-1);
      config.setScheduledExecutor(Threads.TIMER);
      // A file is opened read-only. On a server the driver's own check would hide the engine's.
      config.setReadOnly(target.isFile());
      current = new Pool<>(new HikariDataSource(config), sessions);
      pool = current;
    }
    return current;
  }

  /** Leaves the next borrower a new pool, unless this one still has connections that work. */
  private synchronized void retire(Pool<S> failed) {
    if (failed.equals(pool) && (failed.hikari().getHikariPoolMXBean().getTotalConnections() == 0)) {
      pool = null;
      Threads.run(failed::close);
    }
  }

  @Override
  public void release(S session, boolean reusable) {
    Loan loan = requireNonNull(loans.remove(session));
    try {
      if (reusable) {
        loan.connection().close();
      } else {
        loan.from().evictConnection(loan.connection());
      }
    } catch (SQLException e) {
      // HikariCP drops a connection that it cannot take back.
    }
  }

  @Override
  public void resize(int connections) {
    Pool<S> current;
    synchronized (this) {
      size = connections;
      current = pool;
    }
    if (current != null) {
      current.hikari().setMaximumPoolSize(Math.max(1, connections));
      // HikariCP closes in the background, and may still be opening one for a borrower who has
      // left.
      Threads.await(
          1000,
          () -> {
            boolean fits = current.sessions().open() <= connections;
            if (!fits) {
              dropIdle();
            }
            return fits;
          });
    }
  }

  @Override
  public void dropIdle() {
    Optional.ofNullable(pool)
        .ifPresent(current -> current.hikari().getHikariPoolMXBean().softEvictConnections());
  }

  @Override
  public synchronized void close() {
    size = 0;
    Optional.ofNullable(pool).ifPresent(Pool::close);
  }
}
