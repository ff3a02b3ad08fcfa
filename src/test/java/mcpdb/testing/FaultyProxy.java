package mcpdb.testing;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import mcpdb.domain.call.Threads;
import mcpdb.domain.target.Endpoint;
import mcpdb.driver.ConnectionLimit;

/** A loopback proxy that can delay, stall, swallow or reset what passes through it. */
public final class FaultyProxy implements AutoCloseable {
  /** Is told before each piece of one connection is passed on, and may hold it back. */
  public interface Tap {
    void passing(boolean fromServer);
  }

  private final ServerSocket listener;
  private final Endpoint server;
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private final AtomicInteger mostOpen = new AtomicInteger();
  private final AtomicInteger accepted = new AtomicInteger();
  private final AtomicInteger swallowed = new AtomicInteger();
  private final Set<Socket> clients = ConcurrentHashMap.newKeySet();
  private final Set<Socket> lost = ConcurrentHashMap.newKeySet();
  private volatile boolean stalled;
  private volatile boolean keepsServerSide;
  private volatile UnaryOperator<String> rewrite = UnaryOperator.identity();
  private volatile boolean swallowing;
  private volatile long resetAfterBytes = Long.MAX_VALUE;
  private volatile long delayNanos;
  private volatile Supplier<Tap> taps = () -> fromServer -> {};

  public FaultyProxy(Endpoint server) throws IOException {
    this.server = server;
    this.listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    Threads.run(this::accept);
  }

  public String address() {
    return "127.0.0.1:" + listener.getLocalPort();
  }

  public int accepted() {
    return accepted.get();
  }

  /** How many bytes were dropped. */
  public int swallowed() {
    return swallowed.get();
  }

  /** This side of the connections that are open now. */
  public Set<Socket> clients() {
    return Set.copyOf(clients);
  }

  /** The most connections that were open at once. */
  public int mostOpen() {
    return mostOpen.get();
  }

  /** Holds the server's bytes back. */
  public void stall() {
    stalled = true;
  }

  /** Drops all bytes in both directions, and keeps the connections open. */
  public void swallow() {
    swallowing = true;
  }

  /** Swallows all bytes of the connections that are open now, and lets new ones through. */
  public void loseOpenConnections() {
    lost.addAll(sockets);
  }

  /** The server is not told when a client hangs up, as on a link that has gone silent. */
  public void keepServerSideOpen() {
    keepsServerSide = true;
  }

  /** Edits what clients send, as Latin-1 text whose length must stay the same. */
  public void rewrite(UnaryOperator<String> edit) {
    rewrite = edit;
  }

  /** Resets each connection once the server has sent this many more bytes on it. */
  public void resetAfter(long bytes) {
    resetAfterBytes = bytes;
  }

  /** Adds this much latency in each direction, and a round trip to open a connection. */
  public void delay(Duration each) {
    delayNanos = each.toNanos();
  }

  /** Gives each new connection a tap. */
  public void tap(Supplier<Tap> each) {
    taps = each;
  }

  public void mend() {
    stalled = false;
    swallowing = false;
    resetAfterBytes = Long.MAX_VALUE;
  }

  public void dropConnections() {
    sockets.forEach(this::reset);
  }

  private void accept() {
    try {
      while (true) {
        Socket client = listener.accept();
        long opened = System.nanoTime();
        Socket upstream = new Socket(server.host(), server.port());
        sockets.addAll(List.of(client, upstream));
        clients.add(client);
        accepted.incrementAndGet();

        // A hang-up that came first may not have been read yet.
        Threads.await(50, () -> clients.size() <= ConnectionLimit.PER_SERVER);
        mostOpen.accumulateAndGet(clients.size(), Math::max);

        // In TCP's handshake the client may speak after two crossings, and the server after three.
        DelayLine up = new DelayLine(opened + 2 * delayNanos, () -> delayNanos);
        DelayLine down = new DelayLine(opened + 3 * delayNanos, () -> delayNanos);
        Tap tap = taps.get();
        Threads.run(() -> pump(client, upstream, up, tap, false));
        Threads.run(() -> pump(upstream, client, down, tap, true));
      }
    } catch (IOException e) {
      // The proxy was closed.
    }
  }

  private void pump(Socket from, Socket to, DelayLine line, Tap tap, boolean fromServer) {
    byte[] buffer = new byte[1 << 16];
    long passed = 0;
    try {
      to.setTcpNoDelay(true);
      for (int count = from.getInputStream().read(buffer);
          count >= 0;
          count = from.getInputStream().read(buffer)) {
        Threads.await(60_000, () -> !(fromServer && stalled) || from.isClosed());
        tap.passing(fromServer);

        // It is read once, since a test may set it as soon as these bytes have arrived.
        long limit = resetAfterBytes;
        long room = fromServer ? limit - passed : Long.MAX_VALUE;
        if (swallowing || lost.contains(from)) {
          swallowed.addAndGet(count);
        } else {
          byte[] bytes =
              fromServer
                  ? Arrays.copyOf(buffer, count)
                  : rewrite
                      .apply(new String(buffer, 0, count, StandardCharsets.ISO_8859_1))
                      .getBytes(StandardCharsets.ISO_8859_1);
          int length = (int) Math.min(count, room);
          line.pass(() -> write(from, to, bytes, length));
        }
        if (count >= room) {
          break;
        }
        passed += limit == Long.MAX_VALUE ? 0 : count;
      }
    } catch (IOException e) {
      // One side has gone, and the other follows.
    }
    reset(from);
    line.end(
        () -> {
          if (fromServer || !keepsServerSide) {
            reset(to);
          }
        });
  }

  private void write(Socket from, Socket to, byte[] bytes, int length) {
    try {
      to.getOutputStream().write(bytes, 0, length);
    } catch (IOException e) {
      reset(from);
    }
  }

  private void reset(Socket socket) {
    sockets.remove(socket);
    clients.remove(socket);
    try (socket) {
      socket.setSoLinger(true, 0);
    } catch (IOException e) {
      // It was closed already.
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
    dropConnections();
  }
}
