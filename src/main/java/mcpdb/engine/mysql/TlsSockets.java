package mcpdb.engine.mysql;

import com.mysql.cj.conf.PropertyKey;
import com.mysql.cj.conf.PropertySet;
import com.mysql.cj.log.Log;
import com.mysql.cj.protocol.ServerSession;
import com.mysql.cj.protocol.SocketConnection;
import com.mysql.cj.protocol.StandardSocketFactory;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Optional;
import java.util.Properties;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.domain.target.Tls;
import mcpdb.driver.TlsContexts;
import mcpdb.engine.jdbc.Sockets;
import org.jspecify.annotations.Nullable;

/** Takes the target's route, and starts TLS with a PEM authority, which Connector/J cannot read. */
public final class TlsSockets extends StandardSocketFactory {
  /** The property that holds the key to the connection's {@link Sockets}. */
  static final String KEY = "sockets";

  static void configure(Properties properties, Tls tls) {
    properties.setProperty("socketFactory", TlsSockets.class.getName());
    properties.setProperty(
        "sslMode",
        switch (tls.mode()) {
          case DISABLE -> "DISABLED";
          case PREFER -> "PREFERRED";
          case REQUIRE -> "REQUIRED";
          case VERIFY_CA -> "VERIFY_CA";
          case VERIFY_FULL -> "VERIFY_IDENTITY";
        });
    // An unreadable file is named here, and not from inside the driver's handshake.
    TlsContexts.context(tls);
  }

  private static ConnectionTarget target(PropertySet properties) {
    return new Sockets(properties.getStringProperty(KEY).getValue()).target();
  }

  @Override
  @SuppressWarnings("TypeParameterUnusedInFormals") // The signature is the driver's.
  public <T extends Closeable> T connect(
      String name, int namedPort, PropertySet properties, int loginTimeout) throws IOException {
    ConnectionTarget target = target(properties);
    Optional<InetSocketAddress> via = target.route().via(target.endpoints().get(0));
    return super.connect(
        via.map(address -> address.getAddress().getHostAddress()).orElse(name),
        via.map(InetSocketAddress::getPort).orElse(namedPort),
        properties,
        loginTimeout);
  }

  @Override
  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // The signature is the driver's.
  public <T extends Closeable> T performTlsHandshake(
      SocketConnection connection, ServerSession session, @Nullable Log log) throws IOException {
    PropertySet properties = connection.getPropertySet();
    Tls tls = target(properties).tls();
    SSLSocket socket =
        (SSLSocket)
            TlsContexts.context(tls)
                .getSocketFactory()
                .createSocket(
                    rawSocket,
                    connection.getHost().replaceAll("[\\[\\]]", ""),
                    connection.getPort(),
                    true);
    SSLParameters parameters = socket.getSSLParameters();
    if (tls.mode() == Tls.Mode.VERIFY_FULL) {
      parameters.setEndpointIdentificationAlgorithm("HTTPS");
    }
    String versions = properties.getStringProperty(PropertyKey.tlsVersions).getValue();
    if (versions != null) {
      parameters.setProtocols(versions.strip().split("\\s*,\\s*", -1));
    }
    socket.setSSLParameters(parameters);
    socket.startHandshake();
    sslSocket = socket;
    return (T) socket;
  }
}
