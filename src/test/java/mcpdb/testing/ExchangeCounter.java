package mcpdb.testing;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import mcpdb.domain.call.Threads;
import mcpdb.domain.target.Endpoint;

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

  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final AtomicInteger exchanges = new AtomicInteger();
  private final String url;

  public ExchangeCounter(String serverUrl) throws IOException {
    url = Urls.withAddress(serverUrl, "127.0.0.1:" + listener.getLocalPort());
    Threads.run(() -> accept(Urls.target(serverUrl).endpoints().get(0)));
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

  private void accept(Endpoint server) {
    try {
      while (true) {
        Socket client = listener.accept();
        Socket upstream = new Socket(server.host(), server.port());
        AtomicBoolean answered = new AtomicBoolean(true);
        AtomicLong lastSent = new AtomicLong(System.nanoTime());
        Threads.run(
            () ->
                pump(
                    client,
                    upstream,
                    () -> {
                      lastSent.set(System.nanoTime());
                      if (answered.getAndSet(false)) {
                        exchanges.incrementAndGet();
                      }
                    }));
        Threads.run(
            () ->
                pump(
                    upstream,
                    client,
                    () -> {
                      Threads.await(10_000, () -> System.nanoTime() - lastSent.get() > QUIET_NANOS);
                      answered.set(true);
                    }));
      }
    } catch (IOException e) {
      // The proxy was closed.
    }
  }

  private static void pump(Socket from, Socket to, Runnable beforePassing) {
    byte[] buffer = new byte[1 << 16];
    try (from;
        to) {
      to.setTcpNoDelay(true);
      InputStream in = from.getInputStream();
      for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
        beforePassing.run();
        to.getOutputStream().write(buffer, 0, count);
      }
    } catch (IOException e) {
      // One side has gone, and the other follows.
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }
}
