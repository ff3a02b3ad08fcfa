package mcpdb.engine.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.mysql.cj.MysqlType;
import com.mysql.cj.jdbc.JdbcConnection;
import com.mysql.cj.jdbc.result.ResultSetInternalMethods;
import com.mysql.cj.result.Field;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import mcpdb.domain.call.Limits;
import mcpdb.domain.catalog.Index;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.driver.DriverSettings;
import mcpdb.engine.jdbc.CellReader;
import mcpdb.engine.jdbc.JdbcDialect;
import mcpdb.engine.jdbc.JdbcSession;
import mcpdb.engine.jdbc.Read;
import mcpdb.engine.jdbc.SqlResources;
import mcpdb.validation.sql.FunctionUse;
import mcpdb.validation.sql.SqlStatement;
import mcpdb.validation.sql.SqlSyntax;
import mcpdb.validation.sql.Token;
import org.jspecify.annotations.Nullable;

/** Connects to MySQL or MariaDB and reads from it. */
final class MysqlDialect implements JdbcDialect {
  private static final int BINARY_COLLATION = 63;
  private static final int SLICES = 20;
  private static final Pattern INTEGER = Pattern.compile("(tiny|small|medium|big)?int");

  /** The driver's getString would parse and reprint dates, times and floats. */
  private static final CellReader AS_SENT =
      (rows, column) -> {
        byte[] text = rows.getBytes(column);
        return text == null ? null : new String(text, UTF_8);
      };

  private final ConnectionTarget target;
  private final DriverSettings settings;
  private final Map<Connection, Lockdown> lockdowns =
      Collections.synchronizedMap(new WeakHashMap<>());
  private final MysqlConnector connector;
  private volatile @Nullable Flavour flavour;

  MysqlDialect(ConnectionTarget target, DriverSettings settings) {
    this.target = target;
    this.settings = settings;
    this.connector = new MysqlConnector(target, settings.connectTimeoutMillis());
  }

  @Override
  public SqlSyntax syntax() {
    return MysqlSyntax.SYNTAX;
  }

  @Override
  public SqlResources resources() {
    return flavour().resources();
  }

  @Override
  public boolean knowsServer() {
    return flavour != null;
  }

  /** Known once there has been a connection. */
  Flavour flavour() {
    return requireNonNull(flavour);
  }

  @Override
  public Connection connect(int lockTimeoutMillis) throws SQLException {
    JdbcConnection connection = connector.open(target.database());
    try {
      Lockdown lockdown =
          new Lockdown(connection, Limits.DEFAULT.queryTimeoutMillis(), lockTimeoutMillis);
      connection.setNetworkTimeout(Runnable::run, 0);
      lockdowns.put(connection, lockdown);
      flavour = lockdown.flavour();
      return connection;
    } catch (SQLException e) {
      connection.abortInternal();
      throw e;
    }
  }

  @Override
  public void run(JdbcSession session, List<Read> reads) throws SQLException {
    new MysqlReads(session, requireNonNull(lockdowns.get(session.connection())), connector)
        .run(reads);
  }

  @Override
  public List<Read> functionChecks(Set<FunctionUse> functions) {
    return List.of(StoredFunctions.check(functions, settings.allowedFunctions()));
  }

  /** This size asks for a stream. setMaxRows would send a statement of its own. */
  @Override
  public void configure(JdbcSession session, Statement statement, Read read) throws SQLException {
    statement.setFetchSize(Integer.MIN_VALUE);
  }

  /**
   * The session's row limit serves a statement without a LIMIT, sorted or not; a larger LIMIT of
   * its own would override it.
   */
  @Override
  public String withLimit(SqlStatement statement, int rows) {
    List<Token> tokens = statement.tokens();
    int last = tokens.size() - 1;
    int place = Token.at(tokens, last - 1).is("offset") ? last - 2 : last;
    Token count = Token.at(tokens, place);
    boolean limits =
        Token.at(tokens, place - 1).is("limit")
            || (Token.at(tokens, place - 1).is(",") && Token.at(tokens, place - 3).is("limit"));
    if (!limits
        || count.type() != Token.Type.NUMBER
        || !tokens.get(0).isAny(Set.of("select", "with", "table", "("))
        || !count.text().chars().allMatch(Character::isDigit)
        || Double.parseDouble(count.text()) <= rows) {
      return statement.text();
    }
    int start = tokens.get(0).start();
    return statement.text().substring(0, count.start() - start)
        + rows
        + statement.text().substring(count.end() - start);
  }

  @Override
  public CellReader cellReader(ResultSet rows, int column) {
    Field field = ((ResultSetInternalMethods) rows).getColumnDefinition().getFields()[column - 1];
    return switch (field.getMysqlTypeId()) {
      case MysqlType.FIELD_TYPE_BIT, MysqlType.FIELD_TYPE_GEOMETRY, MysqlType.FIELD_TYPE_VECTOR ->
          CellReader.BINARY;
      case MysqlType.FIELD_TYPE_STRING,
          MysqlType.FIELD_TYPE_VAR_STRING,
          MysqlType.FIELD_TYPE_VARCHAR,
          MysqlType.FIELD_TYPE_TINY_BLOB,
          MysqlType.FIELD_TYPE_BLOB,
          MysqlType.FIELD_TYPE_MEDIUM_BLOB,
          MysqlType.FIELD_TYPE_LONG_BLOB ->
          field.getCollationIndex() == BINARY_COLLATION ? CellReader.BINARY : AS_SENT;
      default -> AS_SENT;
    };
  }

  /**
   * The connection of a stopped call is never used again, and KILL QUERY could overtake the
   * statement or end only one SLEEP.
   */
  @Override
  public void cancel(Connection connection, Statement statement) throws SQLException {
    connector.kill(
        "CONNECTION",
        ((JdbcConnection) connection).getId(),
        requireNonNull(lockdowns.get(connection)).identity());
  }

  /** There is no TABLESAMPLE, but an integer primary key can be entered at even steps. */
  @Override
  public String sample(Table table, int rows, boolean spread) {
    Optional<String> key =
        table.indexes().stream()
            .filter(index -> index.kind() == Index.Kind.PRIMARY)
            .findFirst()
            .flatMap(index -> table.column(index.columns().get(0)))
            .filter(column -> INTEGER.matcher(column.type()).lookingAt())
            .map(column -> syntax().quote(column.name()));
    if (!spread || key.isEmpty() || table.estimatedRows() <= 2L * rows) {
      return JdbcDialect.super.sample(table, rows, spread);
    }
    String from = " FROM " + table.name().render(syntax()::quote);
    // In decimals, since the span of two bigints may not be one.
    IntFunction<String> edge =
        slice ->
            "(SELECT FLOOR(MIN("
                + key.get()
                + ") + (1.0 + MAX("
                + key.get()
                + ") - MIN("
                + key.get()
                + ")) * "
                + slice
                + " / "
                + SLICES
                + ")"
                + from
                + ")";
    return IntStream.range(0, SLICES)
        .mapToObj(
            slice ->
                "(SELECT *"
                    + from
                    + " WHERE "
                    + key.get()
                    + " >= "
                    + edge.apply(slice)
                    + " AND "
                    + key.get()
                    + " < "
                    + edge.apply(slice + 1)
                    + " LIMIT "
                    + Math.max(1, rows / SLICES)
                    + ")")
        .collect(joining("\nUNION ALL ", "", " LIMIT " + rows));
  }

  @Override
  public boolean isBroken(SQLException failure) {
    return !MysqlFailures.isTooLarge(failure)
        && (JdbcDialect.super.isBroken(failure) || MysqlFailures.isClosed(failure));
  }

  @Override
  public ToolException connectFailure(SQLException failure) {
    return MysqlFailures.connecting(failure, target);
  }

  @Override
  public ToolException queryFailure(SQLException failure, JdbcSession session) {
    return MysqlFailures.querying(failure, session, target);
  }
}
