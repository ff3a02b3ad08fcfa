package mcpdb.engine.clickhouse;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.driver.DriverSettings;
import mcpdb.engine.jdbc.CellReader;
import mcpdb.engine.jdbc.JdbcDialect;
import mcpdb.engine.jdbc.JdbcSession;
import mcpdb.engine.jdbc.Read;
import mcpdb.engine.jdbc.Row;
import mcpdb.engine.jdbc.SqlResources;
import mcpdb.validation.sql.FunctionUse;
import mcpdb.validation.sql.ReadOnlyQueryValidator;
import mcpdb.validation.sql.SqlStatement;
import mcpdb.validation.sql.SqlSyntax;

/** Connects to ClickHouse and reads from it. */
final class ClickhouseDialect implements JdbcDialect {
  private static final SqlResources RESOURCES = new SqlResources(ClickhouseDialect.class, "");

  private static final Pattern INSERT = Pattern.compile("(?i)\\binsert\\b");

  private final ConnectionTarget target;
  private final DriverSettings settings;
  private final SqlSyntax syntax;
  private final UserFunctions functions;

  ClickhouseDialect(ConnectionTarget target, DriverSettings settings) {
    this.target = target;
    this.settings = settings;
    this.syntax = ClickhouseSyntax.allowing(settings.allowedFunctions());
    this.functions =
        new UserFunctions(
            RESOURCES.get("functions"),
            new ReadOnlyQueryValidator(syntax, settings.allowedFunctions()));
  }

  @Override
  public SqlSyntax syntax() {
    return syntax;
  }

  @Override
  public SqlResources resources() {
    return RESOURCES;
  }

  @Override
  public Connection connect(int lockTimeoutMillis) throws SQLException {
    return new ClickhouseConnection(
        target, settings.connectTimeoutMillis(), RESOURCES.get("account_settings"));
  }

  /**
   * ClickHouse has no snapshot that spans statements, so each read sees the data of its own moment.
   */
  @Override
  public void run(JdbcSession session, List<Read> reads) throws SQLException {
    ClickhouseConnection connection = (ClickhouseConnection) session.connection();
    for (Read read : reads) {
      if (connection.account().canInsertIntoFunctions() && INSERT.matcher(read.sql()).find()) {
        send(
            session,
            connection,
            Read.of("EXPLAIN AST " + read.sql(), read.binds(), ClickhouseDialect::refuseInsert));
      }
      send(session, connection, read);
    }
  }

  private static void send(JdbcSession session, ClickhouseConnection connection, Read read)
      throws SQLException {
    HttpQuery outgoing = HttpQuery.of(read);
    session.sendOtherwise(
        read, outgoing.traced(), () -> connection.read(outgoing, read, session.lease()));
    if (!outgoing.format().isEmpty()) {
      read.warnings().accept("FORMAT " + outgoing.format() + " was left out");
    }
  }

  /** Takes the tree that the server's own parser made of a statement. */
  private static void refuseInsert(Iterable<Row> tree) {
    for (Row node : tree) {
      if (node.first().strip().startsWith("InsertQuery")) {
        throw ToolException.refused(
            "ClickHouse reads the statement as an INSERT. Rewrite it as a plain SELECT.");
      }
    }
  }

  @Override
  public List<Read> functionChecks(Set<FunctionUse> uses) {
    return functions.checks(uses);
  }

  @Override
  public String withLimit(SqlStatement statement, int rows) {
    return HttpQuery.withLimit(statement, rows);
  }

  @Override
  public CellReader cellReader(ResultSet rows, int column) {
    return CellReader.TEXT;
  }

  @Override
  public ToolException connectFailure(SQLException failure) {
    return ClickhouseFailures.connecting(failure, target);
  }

  @Override
  public ToolException queryFailure(SQLException failure, JdbcSession session) {
    if (ClickhouseFailures.mayFollowAccountChange(failure)) {
      session.discard();
    }
    return ClickhouseFailures.querying(failure, session.lease());
  }
}
