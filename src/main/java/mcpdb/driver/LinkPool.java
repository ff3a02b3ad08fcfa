package mcpdb.driver;

import java.io.IOException;
import java.util.concurrent.BlockingDeque;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import mcpdb.domain.Call;
import mcpdb.domain.ConnectionTarget;

/**
 * A few kept connections to a server that answers each request whole, and on which a read is ended
 * by hanging up.
 */
public final class LinkPool<L extends LinkPool.Link> implements AutoCloseable {
  /** One connection, which one call uses at a time. */
  public interface Link extends AutoCloseable {
    boolean isReusable();

    /** Any thread may call this, and an exchange in flight then fails. */
    @Override
    void close();
  }

  /** One round trip, which may safely be made twice. */
  public interface Exchange<L, T> {
    /** An {@link IOException} means that the link broke. */
    T over(L link) throws IOException;
  }

  private final ConnectionTarget target;
  private final Function<Call, L> opener;
  private final Turns turns = new Turns();
  private final BlockingDeque<L> idle = new LinkedBlockingDeque<>(Turns.AT_ONCE);
  private volatile boolean closed;

  public LinkPool(ConnectionTarget target, Function<Call, L> opener) {
    this.target = target;
    this.opener = opener;
  }

  /** Tries once more on a new link if the first is dead, as after a restart or a long idle time. */
  public <T> T send(Call call, Exchange<L, T> exchange) {
    return turns.take(
        call,
        () -> {
          for (boolean retried = false; ; retried = true) {
            L kept = retried ? null : idle.pollFirst();
            try {
              return lend(call, kept == null ? opener.apply(call) : kept, exchange);
            } catch (IOException e) {
              // What has stalled or broken one link has most likely done so to the others.
              dropIdle();
              call.checkActive();
              if (retried) {
                throw Connecting.lost(target);
              }
            }
          }
        });
  }

  private <T> T lend(Call call, L link, Exchange<L, T> exchange) throws IOException {
    // Whoever clears this first owns the link, so a late cancellation cannot hit its next user.
    AtomicBoolean inUse = new AtomicBoolean(true);
    boolean sound = false;
    try {
      call.setRunning(
          new Call.Running() {
            @Override
            public void cancel() {
              if (inUse.getAndSet(false)) {
                link.close();
              }
            }

            @Override
            public void abort() {
              cancel();
            }
          });
      T answer = exchange.over(link);
      sound = link.isReusable();
      return answer;
    } finally {
      call.setRunning(null);
      if (inUse.getAndSet(false) && !(sound && idle.offerFirst(link))) {
        link.close();
      }
      if (closed) {
        dropIdle();
      }
    }
  }

  private void dropIdle() {
    for (L link = idle.poll(); link != null; link = idle.poll()) {
      link.close();
    }
  }

  @Override
  public void close() {
    closed = true;
    dropIdle();
  }
}
