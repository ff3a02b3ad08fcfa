package mcpdb.engine.jdbc;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketAddress;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;
import javax.net.SocketFactory;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.domain.target.Endpoint;
import org.jspecify.annotations.Nullable;

/**
 * Makes one connection's sockets along its target's route, and keeps hold of them. JDBC drivers
 * make their socket factories by class name, with a text as the only argument, so that text is a
 * key to the real one.
 */
public final class Sockets extends SocketFactory {
  /** Opens a connection, and passes the key to its driver. */
  public interface Opener {
    @Nullable Connection open(String key) throws SQLException;
  }

  /** On a route, the host to give to a driver that insists on looking the server's name up here. */
  public static final String STAND_IN = "127.0.0.1";

  private static final Map<String, Sockets> OPENING = new ConcurrentHashMap<>();

  private final ConnectionTarget target;
  private final UnaryOperator<OutputStream> filter;

  /** Several where the driver tries more than one address, or is redirected. */
  private final Queue<Socket> made;

  private final AtomicBoolean encrypted;

  public Sockets(ConnectionTarget target) {
    this(target, UnaryOperator.identity());
  }

  /** All that the driver sends passes through the filter. */
  public Sockets(ConnectionTarget target, UnaryOperator<OutputStream> filter) {
    this.target = target;
    this.filter = filter;
    this.made = new ConcurrentLinkedQueue<>();
    this.encrypted = new AtomicBoolean();
  }

  /** For the drivers. */
  public Sockets(String key) {
    Sockets real = requireNonNull(OPENING.get(key));
    this.target = real.target;
    this.filter = real.filter;
    this.made = real.made;
    this.encrypted = real.encrypted;
  }

  public Connection connect(Opener opener) throws SQLException {
    String key = UUID.randomUUID().toString();
    OPENING.put(key, this);
    try {
      return requireNonNull(opener.open(key));
    } finally {
      OPENING.remove(key);
    }
  }

  public ConnectionTarget target() {
    return target;
  }

  public void markEncrypted() {
    encrypted.set(true);
  }

  /** Whether TLS was started on the socket that was made last. */
  public boolean isEncrypted() {
    return encrypted.get();
  }

  /** For a layer above these sockets, such as TLS. */
  public OutputStream filtered(OutputStream out) {
    return filter.apply(out);
  }

  /** Fails the connection's reads at once, and leaves closing it to the thread that uses it. */
  public void cut() throws SQLException {
    try {
      for (Socket socket : made) {
        socket.close();
      }
    } catch (IOException e) {
      throw new SQLException(e);
    }
  }

  @Override
  public Socket createSocket() {
    Socket socket =
        new Socket() {
          @Override
          public void connect(SocketAddress address, int timeout) throws IOException {
            InetSocketAddress named = (InetSocketAddress) address;
            Endpoint server = new Endpoint(named.getHostString(), named.getPort());
            boolean standsIn =
                server.host().equals(STAND_IN) && !target.endpoints().contains(server);
            super.connect(
                target.route().via(standsIn ? target.endpoints().get(0) : server).orElse(named),
                timeout);
          }

          @Override
          public OutputStream getOutputStream() throws IOException {
            return filtered(super.getOutputStream());
          }
        };
    made.add(socket);
    encrypted.set(false);
    return socket;
  }

  @Override
  public Socket createSocket(String host, int port) throws IOException {
    Socket socket = createSocket();
    socket.connect(new InetSocketAddress(host, port));
    return socket;
  }

  @Override
  public Socket createSocket(InetAddress host, int port) throws IOException {
    return createSocket(host.getHostAddress(), port);
  }

  @Override
  public Socket createSocket(String host, int port, InetAddress local, int localPort)
      throws IOException {
    return createSocket(host, port);
  }

  @Override
  public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort)
      throws IOException {
    return createSocket(host, port);
  }
}
