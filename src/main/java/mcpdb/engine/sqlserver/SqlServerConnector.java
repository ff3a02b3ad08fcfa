package mcpdb.engine.sqlserver;

import com.microsoft.sqlserver.jdbc.SQLServerDriver;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Properties;
import java.util.UUID;
import java.util.logging.Level;
import java.util.logging.Logger;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.domain.target.Endpoint;
import mcpdb.domain.target.Tls;
import mcpdb.driver.DriverSettings;
import mcpdb.driver.TlsContexts;
import mcpdb.engine.jdbc.SessionFactory;
import mcpdb.engine.jdbc.Sockets;

/** Opens connections. Every value goes to the driver as a property, so none can change the URL. */
final class SqlServerConnector implements SessionFactory<SqlServerSession> {
  /** Held, because the JDK forgets the level of a logger that nothing refers to. */
  private static final Logger DRIVER_LOG = Logger.getLogger("com.microsoft.sqlserver");

  static {
    DRIVER_LOG.setLevel(Level.OFF);
  }

  private final ConnectionTarget target;
  private final int connectMillis;
  private volatile boolean fellBack;

  SqlServerConnector(ConnectionTarget target, int connectMillis) {
    this.target = target;
    this.connectMillis = connectMillis;
  }

  @Override
  public SqlServerSession open() throws SQLException, IOException {
    Tls tls = target.tls();
    Properties properties = properties();
    try {
      if (tls.mode().verifiesAuthority()) {
        // Names an unreadable sslrootcert before anything is sent.
        TlsContexts.trustManager(tls);
      }
      return tls.mode() == Tls.Mode.VERIFY_FULL && tls.rootCertificate() != null
          ? trusting(tls.rootCertificate(), properties)
          : connect(properties);
    } catch (GeneralSecurityException e) {
      throw new SQLException(e);
    } catch (SQLException e) {
      if (tls.mode() != Tls.Mode.PREFER || !SqlServerFailures.isTls(e)) {
        throw e;
      }
      fellBack = true;
      properties.setProperty("encrypt", "false");
      return connect(properties);
    }
  }

  @Override
  public ToolException failure(SQLException cause) {
    return SqlServerFailures.connecting(cause, target);
  }

  boolean isEncrypted() {
    return target.tls().mode() != Tls.Mode.DISABLE && !fellBack;
  }

  private Properties properties() throws IOException {
    Endpoint server = target.endpoints().get(0);
    Properties properties = new Properties();
    properties.setProperty("applicationName", DriverSettings.CLIENT_NAME);
    properties.putAll(target.options());
    if (!target.route().isDirect()) {
      properties.putIfAbsent("hostNameInCertificate", server.host());
      // With this the driver would make sockets of its own.
      properties.remove("multiSubnetFailover");
    }
    properties.setProperty("serverName", serverName(server.host()));
    if (server.port() != 0) {
      properties.setProperty("portNumber", String.valueOf(server.port()));
      properties.remove(SqlServerEngine.INSTANCE);
    }
    properties.setProperty("databaseName", target.database());
    properties.setProperty("socketFactoryClass", Sockets.class.getName());
    // The server then sends a vector as its JSON text.
    properties.setProperty("vectorTypeSupport", "off");
    properties.setProperty("user", target.user());
    properties.setProperty(
        target.user().isEmpty() ? "accessToken" : "password",
        target.credential().current().reveal());
    // The driver would try a refused port again until its time is up, and reconnect in the middle
    // of a call.
    properties.setProperty("connectRetryCount", "0");
    properties.setProperty("TransparentNetworkIPResolution", "false");
    properties.setProperty(
        "loginTimeout", String.valueOf(Math.min(65_535, connectMillis / 1000 + 1)));
    properties.setProperty("socketTimeout", String.valueOf(connectMillis + 1000L));

    Tls tls = target.tls();
    boolean strict = properties.remove(SqlServerEngine.STRICT) != null;
    properties.setProperty(
        "encrypt", strict ? "strict" : String.valueOf(tls.mode() != Tls.Mode.DISABLE));
    properties.setProperty(
        "trustServerCertificate", String.valueOf(!tls.mode().verifiesAuthority()));
    if (tls.mode() == Tls.Mode.VERIFY_CA) {
      properties.setProperty("trustManagerClass", AuthorityCheck.class.getName());
      properties.setProperty(
          "trustManagerConstructorArg", Objects.toString(tls.rootCertificate(), ""));
    }
    return properties;
  }

  /**
   * The driver looks the name up here, even on a route, and reports a failure without its cause.
   * Azure's gateway needs the real name, which is public.
   */
  private String serverName(String host) throws UnknownHostException {
    try {
      InetAddress.getAllByName(host);
      return host;
    } catch (UnknownHostException e) {
      if (target.route().isDirect()) {
        throw e;
      }
      return Sockets.STAND_IN;
    }
  }

  /** The driver checks the host name only against a trust store in a file. */
  private SqlServerSession trusting(Path pem, Properties properties)
      throws SQLException, IOException, GeneralSecurityException {
    KeyStore authorities = TlsContexts.authorities(pem);
    char[] password = UUID.randomUUID().toString().toCharArray();
    Path file = Files.createTempFile("mcp-db-authorities", null);
    try {
      try (OutputStream out = Files.newOutputStream(file)) {
        authorities.store(out, password);
      }
      properties.setProperty("trustStore", file.toString());
      properties.setProperty("trustStoreType", authorities.getType());
      properties.setProperty("trustStorePassword", new String(password));
      return connect(properties);
    } finally {
      Files.deleteIfExists(file);
    }
  }

  private SqlServerSession connect(Properties properties) throws SQLException {
    Sockets sockets = new Sockets(target);
    Connection connection =
        sockets.connect(
            key -> {
              properties.setProperty("socketFactoryConstructorArg", key);
              return new SQLServerDriver().connect("jdbc:sqlserver://", properties);
            });

    return new SqlServerSession(connection, sockets);
  }
}
