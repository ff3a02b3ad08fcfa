package mcpdb.engine.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.net.URLEncoder;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.WeakHashMap;
import mcpdb.domain.call.Limits;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.domain.target.Tls;
import mcpdb.driver.DriverSettings;
import mcpdb.engine.jdbc.CellReader;
import mcpdb.engine.jdbc.JdbcDialect;
import mcpdb.engine.jdbc.JdbcSession;
import mcpdb.engine.jdbc.Read;
import mcpdb.engine.jdbc.SqlResources;
import mcpdb.validation.sql.FunctionUse;
import mcpdb.validation.sql.SqlSyntax;
import org.postgresql.Driver;
import org.postgresql.PGConnection;
import org.postgresql.PGStatement;
import org.postgresql.core.Oid;
import org.postgresql.jdbc.PgResultSet;

/** Connects to PostgreSQL and reads from it. */
final class PostgresDialect implements JdbcDialect {
  private static final SqlResources RESOURCES = new SqlResources(PostgresDialect.class, "");

  private final ConnectionTarget target;
  private final DriverSettings settings;
  private final VolatileFunctions functions;
  private final Map<Connection, SessionSettings> sessions =
      Collections.synchronizedMap(new WeakHashMap<>());

  /** Whether the last connection reached the server without a pooler. */
  private volatile boolean direct;

  PostgresDialect(ConnectionTarget target, DriverSettings settings) {
    this.target = target;
    this.settings = settings;
    this.functions = new VolatileFunctions(RESOURCES, settings.allowedFunctions());
  }

  @Override
  public SqlSyntax syntax() {
    return PostgresSyntax.SYNTAX;
  }

  @Override
  public SqlResources resources() {
    return RESOURCES;
  }

  @Override
  public Connection connect(int lockTimeoutMillis) throws SQLException {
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
    Connection connection =
        requireNonNull(
            new Driver()
                .connect("jdbc:postgresql://" + target.address() + "/" + database, properties));
    try {
      SessionSettings applied =
          SessionSettings.apply(
              connection,
              RESOURCES,
              target,
              Limits.DEFAULT.queryTimeoutMillis(),
              lockTimeoutMillis);
      sessions.put(connection, applied);
      direct = applied.direct();
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
    connection.setNetworkTimeout(Runnable::run, 0);
    return connection;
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
  public void run(JdbcSession session, List<Read> reads) throws SQLException {
    functions.prepareFor(session, reads);
    new PostgresTransaction(session, reads)
        .run(requireNonNull(sessions.get(session.connection())).local());
  }

  @Override
  public List<Read> functionChecks(Set<FunctionUse> uses) {
    return List.of(functions.check(uses, direct));
  }

  @Override
  public void configure(JdbcSession session, Statement statement, Read read) throws SQLException {
    statement.setMaxRows(read.maxRows());
    // Only catalog reads have binds, and planning them takes longer than running them.
    if (!read.binds().isEmpty() && direct) {
      ((PGStatement) statement).setPrepareThreshold(1);
    }
    statement.setFetchSize(!session.isRowByRow() ? 0 : read.maxRows() > 0 ? 1 : 1000);
  }

  @Override
  public CellReader cellReader(ResultSet rows, int column) {
    // The type's name would cost a catalog query.
    return ((PgResultSet) rows).getColumnOID(column) == Oid.BYTEA
        ? CellReader.BINARY
        : CellReader.TEXT;
  }

  @Override
  public void cancel(Connection connection, Statement statement) throws SQLException {
    ((PGConnection) connection).cancelQuery();
  }

  @Override
  public String sample(Table table, int rows, boolean spread) {
    // Aims a little short of the limit, which would otherwise cut off the table's last pages.
    boolean byPages =
        spread
            && !table.kind().equals("view")
            && !table.kind().startsWith("foreign")
            && table.estimatedRows() > 2L * rows;
    String pages =
        byPages ? " TABLESAMPLE SYSTEM (" + 90.0 * rows / table.estimatedRows() + ")" : "";
    return "SELECT * FROM " + table.name().render(syntax()::quote) + pages + " LIMIT " + rows;
  }

  @Override
  public boolean isTooLarge(SQLException failure) {
    return PostgresFailures.isTooLarge(failure);
  }

  @Override
  public boolean isBroken(SQLException failure) {
    // 08P01 is also the answer to a statement with a $1 in it.
    return (JdbcDialect.super.isBroken(failure)
            && !String.valueOf(failure.getMessage()).contains("bind message"))
        || String.valueOf(failure.getSQLState()).startsWith("57P")
        || "25P03".equals(failure.getSQLState());
  }

  @Override
  public ToolException connectFailure(SQLException failure) {
    return PostgresFailures.connecting(failure, target);
  }

  @Override
  public ToolException queryFailure(SQLException failure, JdbcSession session) {
    return PostgresFailures.querying(failure, session);
  }
}
