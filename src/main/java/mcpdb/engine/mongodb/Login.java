package mcpdb.engine.mongodb;

import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import mcpdb.domain.call.Lease;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.driver.Connecting;
import mcpdb.driver.ConnectionPool;
import mcpdb.driver.ConnectionSource;
import mcpdb.driver.DriverSettings;
import org.jspecify.annotations.Nullable;

/**
 * One client for all the databases of a login, because each client costs a monitoring connection
 * and a slow password check. The client opens a socket only when all that it has are in use, so it
 * never has more than were lent at once.
 */
final class Login implements ConnectionSource<MongoConnection> {
  private final ConnectionTarget target;
  private final Deployment.Names names;
  private final ConnectionPool<MongoConnection> pool;
  private final AtomicReference<@Nullable Deployment> current = new AtomicReference<>();
  private volatile int size;

  Login(ConnectionTarget target, DriverSettings settings, Deployment.Names names) {
    this.target = target;
    this.names = names;
    pool = new ConnectionPool<>(target, settings, this);
  }

  ConnectionPool<MongoConnection> pool() {
    return pool;
  }

  /** The client, which the caller closes when its command is over. */
  Deployment hold(Lease lease) {
    return held()
        .orElseGet(
            () ->
                Connecting.open(
                    lease,
                    target,
                    () -> open(lease.limits().connectTimeoutMillis()),
                    failure -> MongoFailures.ofConnecting(failure, target)));
  }

  private Optional<Deployment> held() {
    return Optional.ofNullable(current.get()).filter(known -> known.isUsable() && known.retain());
  }

  /** One at a time, so that calls which arrive together share the first one's client. */
  private synchronized Deployment open(int connectMillis) throws Exception {
    Optional<Deployment> meanwhile = held();
    if (meanwhile.isPresent()) {
      return meanwhile.get();
    }
    discard(current.get());
    Deployment fresh = Deployment.open(target, connectMillis, names);
    fresh.retain();
    current.set(fresh);
    if (size == 0) {
      discard(fresh);
    }
    return fresh;
  }

  /** Lends it no more. It closes once the commands that hold it are over. */
  void discard(@Nullable Deployment deployment) {
    if (deployment != null && current.compareAndSet(deployment, null)) {
      deployment.close();
    }
  }

  @Override
  public MongoConnection borrow(Lease lease) {
    return new MongoConnection(this, lease);
  }

  @Override
  public void release(MongoConnection connection, boolean reusable) {
    connection.close();
  }

  @Override
  public void resize(int connections) {
    boolean shrinks = connections < size;
    size = connections;
    if (shrinks) {
      discard(current.get());
    }
  }

  /**
   * The client that failed is discarded whole, and the current one may already be its successor.
   */
  @Override
  public void dropIdle() {}

  @Override
  public int overhead() {
    return 1;
  }

  @Override
  public boolean shrinksWhileBusy() {
    return false;
  }

  @Override
  public void close() {
    resize(0);
  }
}
