package mcpdb.driver;

import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import mcpdb.domain.call.Lease;

/** The source for a client library that brings no pool of its own. */
public final class IdleConnections<C extends EngineConnection> implements ConnectionSource<C> {
  private final Function<Lease, C> opener;
  private final Deque<C> idle = new ConcurrentLinkedDeque<>();
  private final AtomicInteger lent = new AtomicInteger();
  private volatile int size;

  public IdleConnections(Function<Lease, C> opener) {
    this.opener = opener;
  }

  @Override
  public C borrow(Lease lease) {
    C kept = idle.pollFirst();
    C connection = kept == null ? opener.apply(lease) : kept;
    lent.incrementAndGet();
    return connection;
  }

  @Override
  public void release(C connection, boolean reusable) {
    lent.decrementAndGet();
    if (reusable) {
      idle.addFirst(connection);
      keep(size - lent.get());
    } else {
      connection.close();
    }
  }

  @Override
  public void resize(int connections) {
    size = connections;
    keep(connections - lent.get());
  }

  @Override
  public void dropIdle() {
    keep(0);
  }

  private void keep(int most) {
    while (idle.size() > Math.max(0, most)) {
      Optional.ofNullable(idle.pollLast()).ifPresent(EngineConnection::close);
    }
  }

  @Override
  public void close() {
    resize(0);
  }
}
