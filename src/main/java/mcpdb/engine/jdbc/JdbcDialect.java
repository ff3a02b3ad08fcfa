package mcpdb.engine.jdbc;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.List;
import java.util.Set;
import mcpdb.domain.call.Limits;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.error.UnknownNameException;
import mcpdb.driver.Connecting;
import mcpdb.driver.DatabaseDriver;
import mcpdb.validation.sql.FunctionUse;
import mcpdb.validation.sql.SqlStatement;
import mcpdb.validation.sql.SqlSyntax;

/** How one SQL engine connects, reads and fails. There is one instance for each target. */
public interface JdbcDialect {
  SqlSyntax syntax();

  /** The engine's {@code .sql} resources; {@link JdbcCatalog} lists them and their columns. */
  SqlResources resources();

  /** False until a connection has shown which variant of the resources the server needs. */
  default boolean knowsServer() {
    return true;
  }

  /**
   * Opens a connection and locks its session down.
   *
   * @param lockTimeoutMillis the limit on lock waits for every read on this connection
   */
  Connection connect(int lockTimeoutMillis) throws SQLException;

  /**
   * Read-only layer two. Runs the reads in order, in one snapshot, under the engine's own read-only
   * mode and time limits, and leaves no transaction open, whether it returns or throws. It trusts
   * nothing that layer one checked.
   */
  void run(JdbcSession session, List<Read> reads) throws SQLException;

  /**
   * Reads that run ahead of a user's statements, and fail if the catalog does not show these
   * functions to be harmless.
   */
  default List<Read> functionChecks(Set<FunctionUse> functions) {
    return List.of();
  }

  /** Sets a statement up to stream, and to stop after the read's rows. */
  default void configure(JdbcSession session, Statement statement, Read read) throws SQLException {
    statement.setMaxRows(read.maxRows());
  }

  /** The text to send for a user's statement of which {@code rows} rows are wanted. */
  default String withLimit(SqlStatement statement, int rows) {
    return statement.sortsWithoutLimit() ? statement.text() + " LIMIT " + rows : statement.text();
  }

  CellReader cellReader(ResultSet rows, int column) throws SQLException;

  /** Called when a handler has left rows unread, before the result is closed. */
  default void abandon(JdbcSession session, Statement statement) throws SQLException {}

  /** Passes the engine's warnings on a finished read to {@link Read#warnings}. */
  default void warnings(Statement statement, Read read) throws SQLException {
    for (SQLWarning warning = statement.getWarnings();
        warning != null;
        warning = warning.getNextWarning()) {
      read.warnings().accept(String.valueOf(warning.getMessage()));
    }
  }

  /** Asks the engine, from another thread, to stop the running statement. */
  default void cancel(Connection connection, Statement statement) throws SQLException {
    statement.cancel();
  }

  /** Cuts the connection, from another thread, when the engine does not answer. */
  default void abort(Connection connection) throws SQLException {
    connection.abort(Runnable::run);
  }

  /** The statement behind {@link DatabaseDriver#sample}. */
  default String sample(Table table, int rows, boolean spread) {
    return "SELECT * FROM " + table.name().render(syntax()::quote) + " LIMIT " + rows;
  }

  /**
   * Whether the driver gave up on more than {@link Limits#MAX_BUFFERED_BYTES}. The read is then
   * tried once more, {@link JdbcSession#isRowByRow row by row}.
   */
  default boolean isTooLarge(SQLException failure) {
    return false;
  }

  /** Whether the failure means that the connection is dead. */
  default boolean isBroken(SQLException failure) {
    return failure.getSQLState() != null && failure.getSQLState().startsWith("08");
  }

  /** Says which of name, port, TLS, login or database failed; see {@link Connecting}. */
  ToolException connectFailure(SQLException failure);

  /**
   * Keeps the engine's code, position and hint. An unknown name becomes an {@link
   * UnknownNameException}.
   */
  ToolException queryFailure(SQLException failure, JdbcSession session);
}
