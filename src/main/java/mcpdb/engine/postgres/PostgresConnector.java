package mcpdb.engine.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URLEncoder;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Properties;
import mcpdb.domain.call.Limits;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.driver.Connecting;
import mcpdb.driver.DriverSettings;
import mcpdb.driver.OldestVersions;
import mcpdb.engine.jdbc.SessionFactory;
import mcpdb.engine.jdbc.Sockets;
import org.postgresql.Driver;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.Encoding;
import org.postgresql.core.QueryExecutorBase;

/** Opens pgjdbc's connections. */
final class PostgresConnector implements SessionFactory<PostgresSession> {
  /**
   * The encoding of a database that stores any bytes, and of a client that takes them unchecked.
   */
  private static final String ANY_BYTES = "SQL_ASCII";

  private final ConnectionTarget target;
  private final DriverSettings settings;

  /** As at the last login, so that only the first has to be repeated. */
  private volatile boolean storesAnyBytes;

  PostgresConnector(ConnectionTarget target, DriverSettings settings) {
    this.target = target;
    this.settings = settings;
  }

  @Override
  public PostgresSession open() throws SQLException {
    boolean expected = storesAnyBytes;
    BaseConnection connection = connect(expected);
    // An older server lacks the settings that every read starts with.
    Optional<String> shortfall =
        OldestVersions.shortfall(
            new PostgresEngine(), "PostgreSQL " + connection.getParameterStatus("server_version"));
    if (shortfall.isPresent()) {
      connection.close();
      throw Connecting.cannotConnect(target.address() + " is too old. " + shortfall.get());
    }
    boolean actual = ANY_BYTES.equals(connection.getParameterStatus("server_encoding"));
    if (actual != expected) {
      // For a UTF8 client such a database fails every read that meets other bytes. Asked for at
      // login, the encoding outlasts any RESET.
      storesAnyBytes = actual;
      connection.close();
      connection = connect(actual);
    }
    try {
      SessionSettings found = SessionSettings.read(connection, target);
      connection.setNetworkTimeout(Runnable::run, 0);
      return new PostgresSession(connection, found);
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  private BaseConnection connect(boolean anyBytes) throws SQLException {
    String database = target.database().isEmpty() ? "postgres" : target.database();
    Properties properties = new Properties();
    properties.setProperty("ApplicationName", DriverSettings.CLIENT_NAME);
    properties.putAll(target.options());
    properties.setProperty("user", target.user());
    // Set even when empty, or the driver would take a password from ~/.pgpass.
    properties.setProperty(
        "password", target.credential().current(target.withDatabase(database)).reveal());
    if (target.credential().mayBeToken()) {
      properties.setProperty("authenticationPluginClassName", TokenGuard.class.getName());
    }
    properties.setProperty("assumeMinServerVersion", "12");
    properties.setProperty("prepareThreshold", "0");
    properties.setProperty("binaryTransfer", "false");
    properties.setProperty("stringtype", "unspecified");
    properties.setProperty("tcpKeepAlive", "true");
    properties.setProperty("maxResultBuffer", String.valueOf(Limits.MAX_BUFFERED_BYTES));
    String seconds = String.valueOf(settings.connectTimeoutMillis() / 1000 + 1);
    properties.setProperty("connectTimeout", seconds);
    properties.setProperty("socketTimeout", seconds);
    properties.setProperty("allowEncodingChanges", String.valueOf(anyBytes));
    properties.setProperty("socketFactory", Sockets.class.getName());
    TlsSockets.configure(properties, target.tls());

    StartupMessage startup = new StartupMessage(anyBytes ? ANY_BYTES : "UTF8");
    BaseConnection connection =
        (BaseConnection)
            new Sockets(target, startup::filter)
                .connect(
                    key -> {
                      properties.setProperty("socketFactoryArg", key);
                      properties.setProperty("sslfactoryarg", key);
                      return new Driver()
                          .connect(
                              "jdbc:postgresql://"
                                  + target.address()
                                  + "/"
                                  + URLEncoder.encode(database, UTF_8),
                              properties);
                    });
    if (!startup.wasCorrected()) {
      connection.close();
      throw Connecting.cannotConnect(
          "the login to "
              + target
              + " could not ask for the server's own time zone. Shorten the URL's names and options.");
    }
    try {
      // The driver takes SQL_ASCII for seven bits, and would spoil all UTF-8 text.
      ((QueryExecutorBase) connection.getQueryExecutor())
          .setEncoding(Encoding.getJVMEncoding("UTF-8"));
    } catch (IOException e) {
      connection.close();
      throw new SQLException(e);
    }
    return connection;
  }

  @Override
  public ToolException failure(SQLException cause) {
    return cause.getCause() instanceof ToolException worded
        ? worded
        : PostgresFailures.connecting(cause, target);
  }
}
