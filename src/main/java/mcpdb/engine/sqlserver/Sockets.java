package mcpdb.engine.sqlserver;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import javax.net.SocketFactory;

/**
 * Keeps hold of each connection's socket. The driver's own abort closes TLS first, which waits for
 * ever behind a read on a stalled link. It is public because the driver makes it by name.
 */
public final class Sockets extends SocketFactory {
  /** Opens a connection on the calling thread. */
  interface Opener {
    Connection open() throws SQLException;
  }

  /** Several where the driver tries more than one address, or is redirected. */
  private static final ThreadLocal<List<Socket>> OPENING = ThreadLocal.withInitial(ArrayList::new);

  private static final Map<Connection, List<Socket>> OPEN =
      Collections.synchronizedMap(new WeakHashMap<>());

  static Connection track(Opener opener) throws SQLException {
    try {
      Connection connection = opener.open();
      OPEN.put(connection, OPENING.get());
      return connection;
    } finally {
      OPENING.remove();
    }
  }

  /**
   * Fails the connection's reads at once. The reading thread then closes it: the driver's clean-up
   * is not safe on two threads.
   */
  static void cut(Connection connection) throws SQLException {
    try {
      for (Socket socket : OPEN.getOrDefault(connection, List.of())) {
        socket.close();
      }
    } catch (IOException e) {
      throw new SQLException(e);
    }
  }

  @Override
  public Socket createSocket() {
    Socket socket = new Socket();
    OPENING.get().add(socket);
    return socket;
  }

  @Override
  public Socket createSocket(String host, int port) throws IOException {
    return getDefault().createSocket(host, port);
  }

  @Override
  public Socket createSocket(InetAddress host, int port) throws IOException {
    return getDefault().createSocket(host, port);
  }

  @Override
  public Socket createSocket(String host, int port, InetAddress local, int localPort)
      throws IOException {
    return getDefault().createSocket(host, port, local, localPort);
  }

  @Override
  public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort)
      throws IOException {
    return getDefault().createSocket(host, port, local, localPort);
  }
}
