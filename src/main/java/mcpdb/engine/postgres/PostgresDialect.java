package mcpdb.engine.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.net.URLEncoder;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.Set;
import mcpdb.domain.ConnectionTarget;
import mcpdb.domain.Limits;
import mcpdb.domain.Table;
import mcpdb.domain.Tls;
import mcpdb.domain.ToolException;
import mcpdb.driver.DriverSettings;
import mcpdb.engine.jdbc.CellReader;
import mcpdb.engine.jdbc.JdbcDialect;
import mcpdb.engine.jdbc.JdbcReader;
import mcpdb.engine.jdbc.JdbcSession;
import mcpdb.engine.jdbc.Read;
import mcpdb.engine.jdbc.Row;
import mcpdb.engine.jdbc.SqlResources;
import mcpdb.validation.sql.FunctionUse;
import mcpdb.validation.sql.SqlSyntax;
import org.jspecify.annotations.Nullable;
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
  private volatile @Nullable Server server;

  /**
   * What the first read learns.
   *
   * @param zone the driver puts every session into the JVM's zone, which would shift {@code
   *     timestamptz} values and {@code current_date}
   * @param direct whether no pooler stands between; a pooler makes up the process id that it gives
   *     at login
   */
  private record Server(String zone, boolean direct) {}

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
    properties.setProperty("password", target.password().reveal());
    properties.setProperty("assumeMinServerVersion", "12");
    properties.setProperty("prepareThreshold", "0");
    properties.setProperty("binaryTransfer", "false");
    properties.setProperty("stringtype", "unspecified");
    properties.setProperty("tcpKeepAlive", "true");
    properties.setProperty("maxResultBuffer", String.valueOf(Limits.MAX_BUFFERED_BYTES));
    String seconds = String.valueOf(settings.limits().connectTimeoutMillis() / 1000 + 1);
    properties.setProperty("connectTimeout", seconds);
    properties.setProperty("socketTimeout", seconds);
    addTls(properties);
    String database =
        URLEncoder.encode(target.database().isEmpty() ? "postgres" : target.database(), UTF_8);
    Connection connection =
        requireNonNull(
            new Driver()
                .connect("jdbc:postgresql://" + target.address() + "/" + database, properties));
    connection.setNetworkTimeout(Runnable::run, 0);
    return connection;
  }

  private void addTls(Properties properties) {
    Tls tls = target.tls();
    // As in libpq, naming an authority makes require check it.
    Tls.Mode mode =
        tls.mode() == Tls.Mode.REQUIRE && tls.rootCertificate() != null
            ? Tls.Mode.VERIFY_CA
            : tls.mode();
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
    List<String> local = new ArrayList<>(4);
    local.add("statement_timeout=" + settings.limits().queryTimeoutMillis());
    local.add("lock_timeout=" + session.call().lockTimeoutMillis());
    String zone = server(session, local).zone();
    if (!zone.equals(
        canonical(((PGConnection) session.connection()).getParameterStatus("TimeZone")))) {
      local.add("TimeZone=" + PostgresSyntax.literal(zone));
    }
    String path = target.options().get(PostgresEngine.SEARCH_PATH);
    if (path != null) {
      local.add(
          "search_path="
              + Arrays.stream(path.split(",", -1))
                  .map(schema -> PostgresSyntax.literal(schema.strip().replace("\"", "")))
                  .collect(joining(",")));
    }
    functions.prepareFor(session, reads);
    new PostgresTransaction(session, reads).run(local);
  }

  private Server server(JdbcSession session, List<String> local) throws SQLException {
    Server known = server;
    if (known == null) {
      List<Row> rows = new ArrayList<>();
      new PostgresTransaction(
              session, List.of(JdbcReader.collecting(RESOURCES.get("server"), List.of(), rows)))
          .run(local);
      known =
          new Server(
              canonical(rows.get(0).text("zone")),
              rows.get(0).count("pid") == ((PGConnection) session.connection()).getBackendPID());
      server = known;
    }
    return known;
  }

  private static String canonical(@Nullable String zone) {
    return zone == null || zone.equals("Etc/UTC") || zone.equals("GMT") || zone.isEmpty()
        ? "UTC"
        : zone;
  }

  @Override
  public List<Read> functionChecks(Set<FunctionUse> uses) {
    Server known = server;
    return List.of(functions.check(uses, known != null && known.direct()));
  }

  @Override
  public void configure(JdbcSession session, Statement statement, Read read) throws SQLException {
    statement.setMaxRows(read.maxRows());
    Server known = server;
    // Only catalog reads have binds, and planning them takes longer than running them.
    if (!read.binds().isEmpty() && known != null && known.direct()) {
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
