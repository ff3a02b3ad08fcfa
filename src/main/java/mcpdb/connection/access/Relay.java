package mcpdb.connection.access;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import mcpdb.domain.call.Threads;
import mcpdb.domain.target.Endpoint;
import mcpdb.domain.target.Route;

/**
 * A route that the client libraries cannot dial themselves, offered to them as a port on loopback.
 * A port leads to one server, and as a rule closes after one connection.
 */
abstract class Relay implements Route {
  /** The far side of one connection. */
  interface Link extends Closeable {
    /** Returns -1 at the end. */
    int read(byte[] into) throws IOException;

    void write(byte[] bytes, int length) throws IOException;

    /** Why it ended before a byte arrived, unless that was the server's doing. */
    default Optional<String> fault() {
      return Optional.empty();
    }
  }

  private static final int BUFFER_BYTES = 65_536;
  private static final int UNCLAIMED_MILLIS = 30_000;

  private final Map<Endpoint, InetSocketAddress> lasting = new ConcurrentHashMap<>();
  private final Map<Endpoint, String> faults = new ConcurrentHashMap<>();

  /** Gets ready to dial. The message of a failure is for the user. */
  abstract void prepare() throws IOException;

  /** The message of a failure is for the user. */
  abstract Link dial(Endpoint server) throws IOException;

  @Override
  public final Optional<InetSocketAddress> via(Endpoint server) throws IOException {
    ready(server);
    return Optional.of(listen(server, true));
  }

  @Override
  public final Optional<InetSocketAddress> lastingVia(Endpoint server) throws IOException {
    ready(server);
    synchronized (lasting) {
      if (!lasting.containsKey(server)) {
        lasting.put(server, listen(server, false));
      }
    }
    return Optional.ofNullable(lasting.get(server));
  }

  @Override
  public final Optional<String> fault(Endpoint server) {
    return Optional.ofNullable(faults.get(server));
  }

  private void ready(Endpoint server) throws IOException {
    try {
      prepare();
    } catch (IOException e) {
      faults.put(server, String.valueOf(e.getMessage()));
      throw e;
    }
  }

  private InetSocketAddress listen(Endpoint server, boolean once) throws IOException {
    ServerSocket listener =
        new ServerSocket(0, 50, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}));
    listener.setSoTimeout(once ? UNCLAIMED_MILLIS : 0);
    InetSocketAddress address = (InetSocketAddress) listener.getLocalSocketAddress();
    Threads.run(() -> accept(listener, server, once));
    return address;
  }

  private void accept(ServerSocket listener, Endpoint server, boolean once) {
    try (listener) {
      boolean wanted = true;
      while (wanted) {
        Socket client = listener.accept();
        if (LocalPeers.isOwn(client)) {
          Threads.run(() -> carry(client, server));
          wanted = !once;
        } else {
          client.close();
        }
      }
    } catch (IOException e) {
      if (!once) {
        lasting.remove(server);
      }
    }
  }

  /**
   * A fault is noted before the client's socket closes, so that whoever words the failure finds it.
   */
  private void carry(Socket client, Endpoint server) {
    try (client) {
      client.setTcpNoDelay(true);
      Link link;
      try {
        link = dial(server);
      } catch (IOException e) {
        faults.put(server, String.valueOf(e.getMessage()));
        return;
      }
      try (link) {
        Threads.run(() -> send(client, link));
        byte[] buffer = new byte[BUFFER_BYTES];
        int count = link.read(buffer);
        Optional<String> fault = count < 0 ? link.fault() : Optional.empty();
        faults.compute(server, (key, earlier) -> fault.orElse(null));
        for (; count >= 0; count = link.read(buffer)) {
          client.getOutputStream().write(buffer, 0, count);
        }
      }
    } catch (IOException e) {
      // One side has gone, and the other sees the end.
    }
  }

  private static void send(Socket client, Link link) {
    try (link) {
      byte[] buffer = new byte[BUFFER_BYTES];
      InputStream in = client.getInputStream();
      for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
        link.write(buffer, count);
      }
    } catch (IOException e) {
      // Closing the link ends the other direction too.
    }
  }
}
