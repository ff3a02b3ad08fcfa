package mcpdb.engine.mysql;

import com.mysql.cj.ServerVersion;
import com.mysql.cj.conf.PropertyKey;
import com.mysql.cj.jdbc.JdbcConnection;
import com.mysql.cj.jdbc.NonRegisteringDriver;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Pattern;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.driver.ConnectionPool;
import mcpdb.driver.DriverSettings;
import mcpdb.engine.jdbc.HikariSessions;
import mcpdb.engine.jdbc.SessionFactory;
import mcpdb.engine.jdbc.Sockets;
import org.jspecify.annotations.Nullable;

/** Opens Connector/J's connections. */
final class MysqlConnector implements SessionFactory<MysqlSession> {
  /**
   * Connector/J bounds each packet and not their sum, so only a row that fits one packet is
   * bounded.
   */
  static final int MAX_ROW_BYTES = (1 << 24) - 2;

  private static final Pattern THREE_BYTE_UTF8 = Pattern.compile("(?i)utf8(?!mb4)");

  /**
   * Connector/J keeps a collation only if it is one of utf8mb4. This runs before the driver looks.
   */
  private static final String SAME_COLLATION_IN_UTF8MB4 =
      "character_set_client=utf8mb4,collation_connection="
          + "REPLACE(REPLACE(@@collation_connection,'utf8mb3_','utf8_'),'utf8_','utf8mb4_')";

  private final ConnectionTarget target;
  private final DriverSettings settings;
  private final ConnectionPool<MysqlSession> pool;
  private volatile boolean takesPipelines;
  private volatile @Nullable Flavour flavour;
  private volatile ServerVersion version = new ServerVersion(0, 0, 0);

  /**
   * Whether init_connect was seen to name utf8mb3. Other servers and proxies are spared the
   * statement.
   */
  private volatile boolean widensCollation;

  MysqlConnector(ConnectionTarget target, DriverSettings settings) {
    this.target = target;
    this.settings = settings;
    this.pool = HikariSessions.pool(target, settings, this);
  }

  ConnectionPool<MysqlSession> pool() {
    return pool;
  }

  /** Known once there has been a connection. */
  Optional<Flavour> flavour() {
    return Optional.ofNullable(flavour);
  }

  /** As the newest session found. */
  boolean takesPipelines() {
    return takesPipelines;
  }

  void noteSession(boolean pipelined) {
    takesPipelines = pipelined;
  }

  /** True until a connection has shown otherwise. */
  boolean isMysqlBefore(String release) {
    return flavour != Flavour.MARIADB && !version.meetsMinimum(ServerVersion.parseVersion(release));
  }

  @Override
  public MysqlSession open() throws SQLException {
    boolean widened = widensCollation;
    JdbcConnection connection = connect(widened);
    String init = connection.getSession().getServerSession().getServerVariable("init_connect");
    if (!widened && init != null && THREE_BYTE_UTF8.matcher(init).find()) {
      widensCollation = true;
      connection.close();
      connection = connect(true);
    }
    try {
      Lockdown lockdown = new Lockdown(connection);
      connection.setNetworkTimeout(Runnable::run, 0);
      version = lockdown.version();
      flavour = lockdown.flavour();
      return new MysqlSession(connection, lockdown, this, target);
    } catch (SQLException e) {
      connection.abortInternal();
      throw e;
    }
  }

  /** Until the caller lifts it, every wait for the server ends soon after the connect limit. */
  private JdbcConnection connect(boolean widenCollation) throws SQLException {
    int timeoutMillis = settings.connectTimeoutMillis();
    Properties properties = new Properties();
    // Without TLS, a first login by caching_sha2_password needs the server's key.
    properties.setProperty("allowPublicKeyRetrieval", "true");
    properties.putAll(target.options());
    properties.setProperty("user", target.user());
    properties.setProperty("password", target.credential().current().reveal());
    properties.setProperty("dbname", target.database());
    properties.setProperty("connectionAttributes", "program_name:" + DriverSettings.CLIENT_NAME);
    properties.setProperty("connectTimeout", String.valueOf(timeoutMillis + 1000L));
    properties.setProperty("socketTimeout", String.valueOf(timeoutMillis + 1000L));
    properties.setProperty("allowMultiQueries", "false");
    properties.setProperty("allowLoadLocalInfile", "false");
    properties.setProperty("trackSessionState", "true");
    properties.setProperty("characterSetResults", "UTF-8");
    if (widenCollation) {
      properties.setProperty("sessionVariables", SAME_COLLATION_IN_UTF8MB4);
    }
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
            new Sockets(target)
                .connect(
                    key -> {
                      properties.setProperty(TlsSockets.KEY, key);
                      return new NonRegisteringDriver()
                          .connect("jdbc:mysql://" + target.address(), properties);
                    });
    connection
        .getPropertySet()
        .getIntegerProperty(PropertyKey.maxAllowedPacket)
        .setValue(MAX_ROW_BYTES);
    return connection;
  }

  @Override
  public ToolException failure(SQLException cause) {
    return MysqlFailures.connecting(cause, target);
  }
}
