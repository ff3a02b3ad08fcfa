package mcpdb.driver;

import java.io.IOException;
import java.util.concurrent.TimeUnit;
import mcpdb.domain.call.Call;
import mcpdb.domain.call.Lease;
import mcpdb.domain.call.Limits;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.mask.Masks;
import mcpdb.domain.target.ConnectionTarget;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Lends one target's connections. Every engine's reads pass through here, where they are bounded,
 * made cancellable and, on a dead connection, tried once more.
 */
public final class ConnectionPool<C extends EngineConnection> implements AutoCloseable {
  /** Work on one connection, which may safely be done twice. */
  public interface Exchange<C, T> {
    /** An {@link IOException} means that the link broke. */
    T over(C connection) throws IOException;
  }

  private static final Logger LOG = LoggerFactory.getLogger(ConnectionPool.class);

  /**
   * A connection that died while idle fails at once. A later failure may be an administrator ending
   * the query, which must stay ended.
   */
  private static final long RETRY_WITHIN_NANOS = TimeUnit.SECONDS.toNanos(1);

  private static final Limits FOR_CANCELLING = new Limits(2000, "", 2000, 1, 1, Masks.DEFAULT);

  private final ConnectionTarget target;
  private final ConnectionLimit limit;
  private final ConnectionSource<C> source;
  private final ConnectionLimit.Share share;
  private volatile boolean hasConnected;

  public ConnectionPool(
      ConnectionTarget target, DriverSettings settings, ConnectionSource<C> source) {
    this.target = target;
    this.limit = settings.connectionLimit();
    this.source = source;
    this.share = new ConnectionLimit.Share(target, source);
  }

  public <T> T use(Lease lease, Exchange<? super C, T> exchange) {
    return limit.within(
        share,
        lease,
        () -> {
          long start = System.nanoTime();
          try {
            return attempt(lease, exchange, true);
          } catch (Connecting.Rejection e) {
            if (!lease.offTheClock(() -> target.credential().renew(start))) {
              throw e;
            }
            // Over HTTP an idle connection would send the old password again.
            source.dropIdle();
            return attempt(lease, exchange, true);
          }
        });
  }

  /** Uses a further connection, for which there is always room, to stop what runs on another. */
  public <T> T useToCancel(Exchange<? super C, T> exchange) {
    return new Call(Call.Tracer.NONE)
        .lease(FOR_CANCELLING, Lease.Purpose.CANCELLATION, lease -> use(lease, exchange));
  }

  private <T> T attempt(Lease lease, Exchange<? super C, T> exchange, boolean first) {
    lease.checkActive();
    C connection = borrow(lease);
    long start = System.nanoTime();
    boolean sound = false;
    try {
      lease.setRunning(connection);
      T answer = exchange.over(connection);
      sound = true;
      return answer;
    } catch (ToolException e) {
      sound = true;
      requireAnswered(lease, connection);
      throw e;
    } catch (IOException e) {
      LOG.debug("The link to {} broke", target, e);
      requireAnswered(lease, connection);
      source.dropIdle();
    } finally {
      lease.setRunning(null);
      // A cancellation may still be on its way, and must not hit the next borrower.
      source.release(connection, sound && !lease.isStopped() && connection.isReusable());
    }
    lease.checkActive();
    if (!first || System.nanoTime() - start > RETRY_WITHIN_NANOS) {
      throw Connecting.lost(target);
    }
    return attempt(lease, exchange, false);
  }

  private C borrow(Lease lease) {
    try {
      C connection = source.borrow(lease);
      hasConnected = true;
      return connection;
    } catch (Connecting.LinkFailure e) {
      throw hasConnected ? e.afterWorking() : e;
    }
  }

  /** A link that was lost without a word has most likely taken the idle ones with it. */
  private void requireAnswered(Lease lease, C connection) {
    if (lease.isStopped() && (lease.wasAborted() || !connection.confirmsCancel())) {
      source.dropIdle();
      lease.call().checkActive();
      throw lease.timedOut(
          " with no answer from "
              + target
              + ". The link may have been lost, as after sleep or a change of network: try again, on a new one. If this recurs, narrow the read or call diagnose.");
    }
  }

  @Override
  public void close() {
    source.close();
    limit.remove(share);
  }
}
