package mcpdb.engine.mysql;

import com.mysql.cj.conf.PropertyKey;
import com.mysql.cj.conf.PropertySet;
import com.mysql.cj.log.Log;
import com.mysql.cj.protocol.ServerSession;
import com.mysql.cj.protocol.SocketConnection;
import com.mysql.cj.protocol.StandardSocketFactory;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Properties;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import mcpdb.domain.target.Tls;
import mcpdb.driver.TlsContexts;
import org.jspecify.annotations.Nullable;

/**
 * Starts TLS with a PEM authority, which Connector/J cannot read. It makes this class by name, so
 * the settings travel in its properties.
 */
public final class TlsSockets extends StandardSocketFactory {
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
    if (tls.mode().verifiesAuthority() && tls.rootCertificate() != null) {
      // An unreadable file is named here, and not from inside the driver's handshake.
      TlsContexts.trustManager(tls);
      properties.setProperty("trustCertificateKeyStoreUrl", tls.rootCertificate().toString());
    }
  }

  @Override
  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // The signature is the driver's.
  public <T extends Closeable> T performTlsHandshake(
      SocketConnection connection, ServerSession session, @Nullable Log log) throws IOException {
    PropertySet properties = connection.getPropertySet();
    Tls.Mode mode =
        switch (properties.getProperty(PropertyKey.sslMode).getValue().toString()) {
          case "PREFERRED", "REQUIRED" -> Tls.Mode.REQUIRE;
          case "VERIFY_CA" -> Tls.Mode.VERIFY_CA;
          default -> Tls.Mode.VERIFY_FULL;
        };
    String authority =
        properties.getStringProperty(PropertyKey.trustCertificateKeyStoreUrl).getValue();
    SSLSocket socket =
        (SSLSocket)
            TlsContexts.context(new Tls(mode, authority == null ? null : Path.of(authority)))
                .getSocketFactory()
                .createSocket(
                    rawSocket,
                    connection.getHost().replaceAll("[\\[\\]]", ""),
                    connection.getPort(),
                    true);
    SSLParameters parameters = socket.getSSLParameters();
    if (mode == Tls.Mode.VERIFY_FULL) {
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
