package mcpdb.engine.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Properties;
import mcpdb.domain.call.Limits;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.domain.target.Tls;
import mcpdb.driver.DriverSettings;
import mcpdb.engine.jdbc.SessionFactory;
import mcpdb.engine.jdbc.Sockets;
import org.postgresql.Driver;

/** Opens pgjdbc's connections. */
record PostgresConnector(ConnectionTarget target, DriverSettings settings)
    implements SessionFactory<PostgresSession> {
  @Override
  public PostgresSession open() throws SQLException {
    Properties properties = new Properties();
    properties.setProperty("ApplicationName", DriverSettings.CLIENT_NAME);
    properties.putAll(target.options());
    properties.setProperty("user", target.user());
    // Set even when empty, or the driver would take a password from ~/.pgpass.
    properties.setProperty("password", target.credential().current().reveal());
    properties.setProperty("assumeMinServerVersion", "12");
    properties.setProperty("prepareThreshold", "0");
    properties.setProperty("binaryTransfer", "false");
    properties.setProperty("stringtype", "unspecified");
    properties.setProperty("tcpKeepAlive", "true");
    properties.setProperty("maxResultBuffer", String.valueOf(Limits.MAX_BUFFERED_BYTES));
    String seconds = String.valueOf(settings.connectTimeoutMillis() / 1000 + 1);
    properties.setProperty("connectTimeout", seconds);
    properties.setProperty("socketTimeout", seconds);
    addTls(properties);
    String database =
        URLEncoder.encode(target.database().isEmpty() ? "postgres" : target.database(), UTF_8);
    properties.setProperty("socketFactory", Sockets.class.getName());
    Connection connection =
        new Sockets(target)
            .connect(
                key -> {
                  properties.setProperty("socketFactoryArg", key);
                  return new Driver()
                      .connect(
                          "jdbc:postgresql://" + target.address() + "/" + database, properties);
                });
    try {
      SessionSettings found = SessionSettings.read(connection, target);
      connection.setNetworkTimeout(Runnable::run, 0);
      return new PostgresSession(connection, found);
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  private void addTls(Properties properties) {
    Tls tls = target.tls();
    Tls.Mode mode = tls.mode();
    properties.setProperty("sslmode", mode.name().toLowerCase(Locale.ROOT).replace('_', '-'));
    if (mode.verifiesAuthority() && tls.rootCertificate() != null) {
      properties.setProperty("sslrootcert", tls.rootCertificate().toString());
      // Empty, so that no client certificate is taken from ~/.postgresql.
      properties.setProperty("sslcert", "");
      properties.setProperty("sslkey", "");
    } else {
      properties.setProperty(
          "sslfactory",
          "org.postgresql.ssl."
              + (mode.verifiesAuthority() ? "DefaultJavaSSLFactory" : "NonValidatingFactory"));
    }
  }

  @Override
  public ToolException failure(SQLException cause) {
    return PostgresFailures.connecting(cause, target);
  }
}
