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

  private final ConnectionTarget target;
  private final SessionDataSource<S> sessions;
  private final Map<S, Connection> lent = new ConcurrentHashMap<>();
  private @Nullable HikariDataSource pool;
  private int size;

  private HikariSessions(ConnectionTarget target, SessionFactory<S> factory) {
    this.target = target;
    this.sessions = new SessionDataSource<>(target, factory);
  }

  public static <S extends JdbcSession> ConnectionPool<S> pool(
      ConnectionTarget target, DriverSettings settings, SessionFactory<S> factory) {
    return new ConnectionPool<>(target, settings, new HikariSessions<>(target, factory));
  }

  @Override
  public S borrow(Lease lease) {
    return lease.offTheClock(
        () -> {
          long start = sessions.allowAttempt();
          int limit = lease.limits().connectTimeoutMillis();
          while (true) {
            try {
              Connection pooled = started().getConnection();
              S session = sessions.of(pooled.unwrap(Connection.class));
              if (session.isNew()) {
                lease.trace("-- connect to " + target, start);
              }
              lent.put(session, pooled);
              return session;
            } catch (SQLException e) {
              lease.checkActive();
              Optional<ToolException> failure = sessions.failureSince(start);
              if (failure.isPresent()
                  || System.nanoTime() - start > TimeUnit.MILLISECONDS.toNanos(limit)) {
                stopIfEmpty();
                throw failure.orElseGet(
                    () -> Connecting.noAnswer(target, " within " + limit + " ms"));
              }
            }
          }
        });
  }

  private synchronized HikariDataSource started() {
    if (size == 0) {
      throw Connecting.lost(target);
    }
    if (pool == null) {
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
      pool = new HikariDataSource(config);
    }
    return pool;
  }

  /**
   * A pool that could not connect would make the next call wait out its back-off, or a stalled
   * login.
   */
  private synchronized void stopIfEmpty() {
    if (pool != null && pool.getHikariPoolMXBean().getTotalConnections() == 0) {
      Threads.run(pool::close);
      pool = null;
    }
  }

  @Override
  public void release(S session, boolean reusable) {
    Connection pooled = requireNonNull(lent.remove(session));
    try {
      if (reusable) {
        pooled.close();
      } else {
        started().evictConnection(pooled);
      }
    } catch (SQLException e) {
      // HikariCP drops a connection that it cannot take back.
    }
  }

  @Override
  public void resize(int connections) {
    synchronized (this) {
      size = connections;
      if (pool != null) {
        pool.setMaximumPoolSize(Math.max(1, connections));
      }
    }
    // HikariCP closes in the background, and may still be opening one for a borrower who has left.
    Threads.await(
        1000,
        () -> {
          boolean fits = sessions.open() <= connections;
          if (!fits) {
            dropIdle();
          }
          return fits;
        });
  }

  @Override
  public synchronized void dropIdle() {
    if (pool != null) {
      pool.getHikariPoolMXBean().softEvictConnections();
    }
  }

  @Override
  public synchronized void close() {
    size = 0;
    if (pool != null) {
      pool.close();
    }
  }
}
