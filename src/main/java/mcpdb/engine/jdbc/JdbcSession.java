package mcpdb.engine.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import mcpdb.domain.call.Lease;
import mcpdb.json.Json;
import org.jspecify.annotations.Nullable;

/** A connection lent to one call. All that is sent through it is traced and can be cancelled. */
public final class JdbcSession implements Lease.Running {
  /** Takes the results of a statement that has been executed. */
  public interface Results {
    void take(Statement statement) throws SQLException;
  }

  /** Work that can fail. */
  public interface Work {
    void run() throws SQLException;
  }

  private final Connection connection;
  private final JdbcDialect dialect;
  private final Lease lease;
  private final boolean rowByRow;
  private volatile @Nullable Statement running;
  private @Nullable Read current;
  private boolean discarded;

  JdbcSession(Connection connection, JdbcDialect dialect, Lease lease, boolean rowByRow) {
    this.rowByRow = rowByRow;
    this.connection = connection;
    this.dialect = dialect;
    this.lease = lease;
  }

  public Connection connection() {
    return connection;
  }

  public Lease lease() {
    return lease;
  }

  /** Whether a first attempt proved too large, so that rows must be fetched one at a time. */
  public boolean isRowByRow() {
    return rowByRow;
  }

  /** The text of the read that was sent last, for placing an error. */
  public String currentSql() {
    return current == null ? "" : current.sql();
  }

  @Nullable Read current() {
    return current;
  }

  /** Closes the connection after this call, where its state is in doubt. */
  public void discard() {
    discarded = true;
  }

  boolean isDiscarded() {
    return discarded;
  }

  /** Runs a statement that has no result. */
  public void execute(String sql) throws SQLException {
    send(sql, List.of(), null, statement -> {});
  }

  public void read(Read read) throws SQLException {
    send(read.sql(), read.binds(), read, statement -> deliver(statement, read));
  }

  /**
   * Runs {@code work}, then {@code end} even if the work failed. A connection on which the end
   * fails is discarded.
   */
  public void thenAlways(Work work, Work end) throws SQLException {
    try {
      work.run();
    } finally {
      try {
        if (!discarded && !lease.isStopped()) {
          end.run();
        }
      } catch (SQLException e) {
        discard();
      }
    }
  }

  /** Sends a text that may hold more than {@code read}, which gives the statement its settings. */
  public void send(String sql, List<String> binds, @Nullable Read read, Results results)
      throws SQLException {
    long start = System.nanoTime();
    try (Statement statement =
        binds.isEmpty() ? connection.createStatement() : connection.prepareStatement(sql)) {
      if (read != null) {
        current = read;
        dialect.configure(this, statement, read);
      }
      running = statement;
      lease.checkActive();
      if (statement instanceof PreparedStatement prepared) {
        for (int i = 0; i < binds.size(); i++) {
          prepared.setString(i + 1, binds.get(i));
        }
        prepared.execute();
      } else {
        statement.setEscapeProcessing(false);
        statement.execute(sql);
      }
      results.take(statement);
    } finally {
      running = null;
      lease.trace(binds.isEmpty() ? sql : sql + "\n-- " + Json.write(binds), start);
    }
  }

  /**
   * Traces a read that {@code work} sends without a JDBC statement. The work tells the call how to
   * cancel it.
   */
  public void sendOtherwise(Read read, String sent, Work work) throws SQLException {
    long start = System.nanoTime();
    current = read;
    try {
      work.run();
    } finally {
      lease.trace(sent, start);
    }
  }

  /** Hands the statement's current result to the read. */
  public void deliver(Statement statement, Read read) throws SQLException {
    ResultSet rows = statement.getResultSet();
    if (rows != null && !read.handler().take(rows)) {
      dialect.abandon(this, statement);
    }
    if (!discarded) {
      dialect.warnings(statement, read);
    }
  }

  @Override
  public void cancel() throws SQLException {
    Statement statement = running;
    if (statement != null) {
      dialect.cancel(connection, statement);
    }
  }

  @Override
  public void abort() throws SQLException {
    dialect.abort(connection);
  }
}
