package mcpdb.engine.postgres;

import java.io.IOException;
import java.net.Socket;
import java.util.Locale;
import java.util.Properties;
import javax.net.ssl.SSLSocket;
import mcpdb.domain.target.Tls;
import mcpdb.driver.TlsContexts;
import mcpdb.engine.jdbc.Sockets;
import org.postgresql.ssl.WrappedFactory;

/** Starts TLS for pgjdbc, which checks the host name itself. */
public final class TlsSockets extends WrappedFactory {
  private final Sockets sockets;

  /** For the driver, which passes the key to the connection's {@link Sockets}. */
  public TlsSockets(String key) {
    sockets = new Sockets(key);
    factory = TlsContexts.context(sockets.target().tls()).getSocketFactory();
  }

  static void configure(Properties properties, Tls tls) {
    properties.setProperty("sslmode", tls.mode().name().toLowerCase(Locale.ROOT).replace('_', '-'));
    properties.setProperty("sslfactory", TlsSockets.class.getName());
    // An unreadable file is named here, and not from inside the driver's handshake.
    TlsContexts.context(tls);
  }

  @Override
  public Socket createSocket(Socket plain, String host, int port, boolean autoClose)
      throws IOException {
    sockets.markEncrypted();
    return new FilteredTlsSocket(
        (SSLSocket) super.createSocket(plain, host, port, autoClose), sockets);
  }
}
