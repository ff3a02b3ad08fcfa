package mcpdb.engine.mysql;

import com.mysql.cj.conf.PropertyKey;
import com.mysql.cj.jdbc.JdbcConnection;
import com.mysql.cj.jdbc.NonRegisteringDriver;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.driver.DriverSettings;

/** Opens Connector/J's connections, and ends statements from a second one. */
final class MysqlConnector {
  /**
   * Connector/J bounds each packet and not their sum, so only a row that fits one packet is
   * bounded.
   */
  static final int MAX_ROW_BYTES = (1 << 24) - 2;

  /** Tells apart the servers behind one address. */
  static final String IDENTITY = "CONCAT_WS(':', @@hostname, @@port, @@server_id)";

  static {
    System.setProperty("com.mysql.cj.disableAbandonedConnectionCleanup", "true");
  }

  private final ConnectionTarget target;
  private final int timeoutMillis;

  MysqlConnector(ConnectionTarget target, int timeoutMillis) {
    this.target = target;
    this.timeoutMillis = timeoutMillis;
  }

  /** Until the caller lifts it, every wait for the server ends soon after the connect limit. */
  JdbcConnection open(String database) throws SQLException {
    Properties properties = new Properties();
    // Without TLS, a first login by caching_sha2_password needs the server's key.
    properties.setProperty("allowPublicKeyRetrieval", "true");
    properties.putAll(target.options());
    properties.setProperty("user", target.user());
    properties.setProperty("password", target.credential().current().reveal());
    properties.setProperty("dbname", database);
    properties.setProperty("connectionAttributes", "program_name:" + DriverSettings.CLIENT_NAME);
    properties.setProperty("connectTimeout", String.valueOf(timeoutMillis + 1000L));
    properties.setProperty("socketTimeout", String.valueOf(timeoutMillis + 1000L));
    properties.setProperty("allowMultiQueries", "false");
    properties.setProperty("allowLoadLocalInfile", "false");
    properties.setProperty("trackSessionState", "true");
    properties.setProperty("characterSetResults", "UTF-8");
    // Each of these would otherwise send statements of its own around a read.
    properties.setProperty("useLocalSessionState", "true");
    properties.setProperty("netTimeoutForStreamingResults", "0");
    properties.setProperty("jdbcCompliantTruncation", "false");
    properties.setProperty("openTelemetry", "DISABLED");
    properties.setProperty("enableQueryTimeouts", "false");
    properties.setProperty("processEscapeCodesForPrepStmts", "false");
    TlsSockets.configure(properties, target.tls());
    JdbcConnection connection =
        (JdbcConnection)
            new NonRegisteringDriver().connect("jdbc:mysql://" + target.address(), properties);
    connection
        .getPropertySet()
        .getIntegerProperty(PropertyKey.maxAllowedPacket)
        .setValue(MAX_ROW_BYTES);
    return connection;
  }

  /**
   * Sends KILL QUERY or KILL CONNECTION, which the driver does not while rows are streaming. Behind
   * a load balancer the second connection may reach another server, where the id is someone else's;
   * then nothing is sent, and false returned.
   */
  boolean kill(String what, long id, String identity) throws SQLException {
    try (Connection second = open("");
        Statement statement = second.createStatement()) {
      ResultSet server = statement.executeQuery("SELECT " + IDENTITY + " LIMIT 1");
      if (!server.next() || !identity.equals(server.getString(1))) {
        return false;
      }
      statement.execute("KILL " + what + " " + id);
      return true;
    }
  }
}
