package mcpdb.engine.mongodb;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.mongodb.connection.ProxySettings;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.security.MessageDigest;
import java.util.UUID;
import mcpdb.domain.call.Threads;
import mcpdb.domain.target.Endpoint;
import mcpdb.domain.target.Route;
import mcpdb.driver.DriverSettings;

/**
 * Offers a route to the library as a SOCKS 5 proxy, which is the only way in which it lets its user
 * dial the members that it finds. It serves nobody without its random password.
 */
final class RouteProxy implements AutoCloseable {
  private static final byte VERSION = 5;
  private static final byte BY_PASSWORD = 2;
  private static final byte IPV4 = 1;
  private static final byte NAME = 3;
  private static final byte FAILURE = 1;
  private static final int GREETING_MILLIS = 10_000;

  private final Route route;
  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final String password = UUID.randomUUID().toString();

  RouteProxy(Route route) throws IOException {
    this.route = route;
    Threads.run(this::accept);
  }

  void configure(ProxySettings.Builder proxy) {
    proxy
        .host(listener.getInetAddress().getHostAddress())
        .port(listener.getLocalPort())
        .username(DriverSettings.CLIENT_NAME)
        .password(password);
  }

  private void accept() {
    try {
      while (true) {
        Socket client = listener.accept();
        Threads.run(() -> serve(client));
      }
    } catch (IOException e) {
      // The deployment was closed.
    }
  }

  private void serve(Socket client) {
    try (client;
        Socket server = new Socket()) {
      client.setSoTimeout(GREETING_MILLIS);
      DataInputStream in = new DataInputStream(client.getInputStream());
      OutputStream out = client.getOutputStream();
      if (!admits(in, out)) {
        return;
      }
      Endpoint wanted = request(in);
      server.connect(
          route.via(wanted).orElseGet(() -> new InetSocketAddress(wanted.host(), wanted.port())));
      out.write(new byte[] {VERSION, 0, 0, IPV4, 0, 0, 0, 0, 0, 0});
      client.setSoTimeout(0);
      Threads.run(() -> copy(client, server));
      copy(server, client);
    } catch (IOException e) {
      // The library sees the end, and the route knows why.
    }
  }

  private boolean admits(DataInputStream in, OutputStream out) throws IOException {
    in.readByte();
    counted(in);
    out.write(new byte[] {VERSION, BY_PASSWORD});
    in.readByte();
    counted(in);
    boolean known = MessageDigest.isEqual(counted(in), password.getBytes(UTF_8));
    out.write(new byte[] {1, known ? 0 : FAILURE});
    return known;
  }

  private static Endpoint request(DataInputStream in) throws IOException {
    in.skipNBytes(3);
    byte type = in.readByte();
    String host =
        type == NAME
            ? new String(counted(in), UTF_8)
            : InetAddress.getByAddress(in.readNBytes(type == IPV4 ? 4 : 16)).getHostAddress();
    return new Endpoint(host, in.readUnsignedShort());
  }

  private static byte[] counted(DataInputStream in) throws IOException {
    return in.readNBytes(in.readUnsignedByte());
  }

  private static void copy(Socket from, Socket to) {
    try (from;
        to) {
      to.setTcpNoDelay(true);
      from.getInputStream().transferTo(to.getOutputStream());
    } catch (IOException e) {
      // One side has gone, and the other follows.
    }
  }

  @Override
  public void close() {
    try {
      listener.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
