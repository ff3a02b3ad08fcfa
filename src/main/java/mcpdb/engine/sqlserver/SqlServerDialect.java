package mcpdb.engine.sqlserver;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.engine.jdbc.CellReader;
import mcpdb.engine.jdbc.JdbcDialect;
import mcpdb.engine.jdbc.JdbcSession;
import mcpdb.engine.jdbc.Read;
import mcpdb.engine.jdbc.SqlResources;
import mcpdb.validation.sql.SqlStatement;
import mcpdb.validation.sql.SqlSyntax;

/** Reads from SQL Server. */
final class SqlServerDialect implements JdbcDialect {
  private static final SqlResources RESOURCES = new SqlResources(SqlServerDialect.class, "");

  private final ConnectionTarget target;
  private final SqlServerLogin login;

  SqlServerDialect(ConnectionTarget target, SqlServerLogin login) {
    this.target = target;
    this.login = login;
  }

  @Override
  public SqlSyntax syntax() {
    return SqlServerSyntax.SYNTAX;
  }

  @Override
  public SqlResources resources() {
    return RESOURCES;
  }

  @Override
  public Connection connect(int lockTimeoutMillis) throws SQLException {
    Connection connection = login.open();
    try (Statement statement = connection.createStatement()) {
      // In a deadlock with an application, this session is the one to give way.
      statement.execute(
          "SET LOCK_TIMEOUT "
              + lockTimeoutMillis
              + ";SET DEADLOCK_PRIORITY LOW;SET QUOTED_IDENTIFIER ON;SET NOCOUNT ON");
      connection.setNetworkTimeout(Runnable::run, 0);
      return connection;
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  @Override
  public void run(JdbcSession session, List<Read> reads) throws SQLException {
    new SqlServerTransaction(this, session).run(reads);
  }

  /** Results stream by default, and {@link RowLimit} caps them. */
  @Override
  public void configure(JdbcSession session, Statement statement, Read read) {}

  @Override
  public String withLimit(SqlStatement statement, int rows) {
    return RowLimit.add(statement, rows);
  }

  @Override
  public CellReader cellReader(ResultSet rows, int column) throws SQLException {
    return SqlServerCells.reader(rows.getMetaData(), column);
  }

  @Override
  public void abort(Connection connection) throws SQLException {
    Sockets.cut(connection);
  }

  @Override
  public String sample(Table table, int rows, boolean spread) {
    String from = table.name().render(syntax()::quote);
    if (table.kind().startsWith("memory")) {
      // Inside a transaction such a table can be read at no lower level.
      from += " WITH (SNAPSHOT)";
    } else if (spread && table.kind().equals("table") && table.estimatedRows() > 2L * rows) {
      // Aims a little short of the limit, which would otherwise cut off the table's last pages.
      from +=
          " TABLESAMPLE SYSTEM ("
              + BigDecimal.valueOf(90.0 * rows / table.estimatedRows()).toPlainString()
              + " PERCENT)";
    }
    return "SELECT" + RowLimit.top(rows) + " * FROM " + from;
  }

  @Override
  public boolean isBroken(SQLException failure) {
    return JdbcDialect.super.isBroken(failure) || SqlServerFailures.endsSession(failure);
  }

  @Override
  public ToolException connectFailure(SQLException failure) {
    return SqlServerFailures.connecting(failure, target);
  }

  @Override
  public ToolException queryFailure(SQLException failure, JdbcSession session) {
    return SqlServerFailures.querying(failure, session);
  }
}
