package mcpdb.testing;

import java.io.IOException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import mcpdb.domain.call.Threads;

/**
 * A loopback proxy that counts how often a client sends after the server has answered it. Each time
 * is a round trip that a user waits for.
 */
public final class ExchangeCounter implements AutoCloseable {
  /**
   * The answer is held until the client has been quiet this long, so that a request in several
   * pieces counts once.
   */
  private static final long QUIET_NANOS = TimeUnit.MILLISECONDS.toNanos(25);

  private final FaultyProxy proxy;
  private final AtomicInteger exchanges = new AtomicInteger();
  private final String url;

  public ExchangeCounter(String serverUrl) throws IOException {
    proxy = new FaultyProxy(Urls.target(serverUrl).endpoints().get(0));
    proxy.tap(this::count);
    url = Urls.withAddress(serverUrl, proxy.address());
  }

  public String url() {
    return url;
  }

  /** On all connections together, logins included. */
  public int during(Runnable work) {
    int before = exchanges.get();
    work.run();
    return exchanges.get() - before;
  }

  private FaultyProxy.Tap count() {
    AtomicBoolean answered = new AtomicBoolean(true);
    AtomicLong lastSent = new AtomicLong(System.nanoTime());
    return fromServer -> {
      if (fromServer) {
        Threads.await(10_000, () -> System.nanoTime() - lastSent.get() > QUIET_NANOS);
        answered.set(true);
      } else {
        lastSent.set(System.nanoTime());
        if (answered.getAndSet(false)) {
          exchanges.incrementAndGet();
        }
      }
    };
  }

  @Override
  public void close() throws IOException {
    proxy.close();
  }
}
