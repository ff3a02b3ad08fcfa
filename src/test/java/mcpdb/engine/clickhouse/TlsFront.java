package mcpdb.engine.clickhouse;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.security.GeneralSecurityException;
import mcpdb.domain.call.Threads;
import mcpdb.domain.target.Endpoint;
import mcpdb.testing.TestAuthority;

/** Serves TLS on loopback in front of the test build, which has no HTTPS port. */
public final class TlsFront implements AutoCloseable {
  private final ServerSocket listener;

  TlsFront(TestAuthority authority, Endpoint server) throws IOException, GeneralSecurityException {
    listener =
        authority
            .serverContext()
            .getServerSocketFactory()
            .createServerSocket(0, 50, InetAddress.getLoopbackAddress());
    Threads.run(() -> forward(listener, server));
  }

  String address() {
    return "127.0.0.1:" + listener.getLocalPort();
  }

  public static void forward(ServerSocket listener, Endpoint server) {
    try {
      while (true) {
        Socket client = listener.accept();
        Socket upstream = new Socket(server.host(), server.port());
        Threads.run(() -> pump(client, upstream));
        Threads.run(() -> pump(upstream, client));
      }
    } catch (IOException e) {
      // The front was closed.
    }
  }

  private static void pump(Socket from, Socket to) {
    try (from;
        to) {
      from.getInputStream().transferTo(to.getOutputStream());
    } catch (IOException e) {
      // One side has gone, and the other follows.
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }
}
