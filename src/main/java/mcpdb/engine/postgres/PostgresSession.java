package mcpdb.engine.postgres;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.rows.ResultColumn;
import mcpdb.engine.jdbc.ColumnReader;
import mcpdb.engine.jdbc.JdbcSession;
import mcpdb.engine.sql.Batch;
import mcpdb.engine.sql.Read;
import mcpdb.engine.sql.UncheckedSqlException;
import org.postgresql.PGStatement;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.NativeQuery;
import org.postgresql.core.Oid;
import org.postgresql.core.Parser;
import org.postgresql.core.TransactionState;
import org.postgresql.jdbc.PgResultSet;

/** Layer two: each batch is one read-only transaction, which is always rolled back. */
final class PostgresSession extends JdbcSession {
  /** Rows in one round trip of a read that has no cap. */
  private static final int PORTION = 1000;

  private final BaseConnection connection;
  private final SessionSettings settings;
  private final VolatileFunctions functions;

  /** What the next round trip will send, and the read that each statement stands for, if any. */
  private final List<String> statements = new ArrayList<>();

  private final List<Read> pending = new ArrayList<>();
  private List<String> limits = List.of();
  private int fetchSize;

  PostgresSession(Connection connection, SessionSettings settings, Set<String> allowedFunctions) {
    super(connection);
    this.connection = (BaseConnection) connection;
    this.settings = settings;
    this.functions = new VolatileFunctions(PostgresDialect.RESOURCES, allowedFunctions);
  }

  @Override
  protected void limit(int statementMillis, int lockMillis) {
    limits = List.of("statement_timeout=" + statementMillis, "lock_timeout=" + lockMillis);
  }

  @Override
  protected void transact(Batch batch) throws SQLException {
    List<Read> reads = new ArrayList<>(batch.reads());
    for (Read read : reads) {
      requireOneStatement(read.sql());
    }
    if (!batch.functions().isEmpty()) {
      reads.add(0, functions.check(batch.functions(), this, settings.direct()));
    }
    try {
      thenAlways(() -> send(batch, reads), this::end);
    } catch (SQLException | UncheckedSqlException e) {
      if (PostgresFailures.isTooLarge(e)) {
        throw new Batch.TooLarge();
      }
      throw e;
    }
  }

  private void send(Batch batch, List<Read> reads) throws SQLException {
    boolean uncapped =
        reads.stream().anyMatch(read -> read.purpose() == Read.Purpose.ROWS && read.maxRows() == 0);
    boolean streams = uncapped || batch.rowByRow();
    boolean stepwise = streams || batch.count(Read.Purpose.ROWS) > 1;
    statements.add(
        stepwise || batch.reads().size() > 1
            ? "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
            : "BEGIN READ ONLY");
    Stream.concat(limits.stream(), settings.local().stream())
        .forEach(setting -> statements.add("SET LOCAL " + setting));
    if (batch.count(Read.Purpose.CATALOG) == batch.reads().size()) {
      statements.add("SET LOCAL jit=off");
      statements.add("SET LOCAL plan_cache_mode=force_generic_plan");
    }
    if (stepwise) {
      statements.add(
          "SET LOCAL idle_in_transaction_session_timeout=" + lease().limits().queryTimeoutMillis());
      statements.add("SAVEPOINT s");
    }
    if (!connection.getStandardConformingStrings()) {
      // The driver splits the text by the setting in force, so the setting goes first.
      statements.add("SET LOCAL standard_conforming_strings=on");
      flush();
    }
    for (Read read : reads) {
      if (streams) {
        flush();
      }
      fetchSize =
          !streams ? 0 : batch.rowByRow() && read.purpose() == Read.Purpose.ROWS ? 1 : PORTION;
      // The driver keeps a cursor open only for a lone statement, with autocommit off.
      connection.setAutoCommit(!streams);
      statements.add(read.sql());
      pending.add(read);
      if (stepwise) {
        flush();
        // It undoes the statement, and fails if that ended the transaction, so the next can never
        // run outside one.
        statements.add("ROLLBACK TO s");
      }
    }
    statements.add("ROLLBACK");
    flush();
  }

  private void flush() throws SQLException {
    if (statements.isEmpty()) {
      return;
    }
    List<String> binds = new ArrayList<>();
    pending.forEach(read -> binds.addAll(read.binds()));
    send(
        String.join("\n;", statements),
        binds,
        pending.isEmpty() ? null : pending.get(pending.size() - 1),
        this::deliverAll);
    statements.clear();
    pending.clear();
  }

  private void deliverAll(Statement statement) throws SQLException {
    Iterator<Read> waiting = pending.iterator();
    for (int i = 0; i < statements.size() && waiting.hasNext(); i++) {
      if (statement.getResultSet() != null) {
        Read read = waiting.next();
        deliver(statement.getResultSet(), read);
        passWarnings(statement, read);
      }
      statement.getMoreResults();
    }
  }

  private void end() throws SQLException {
    statements.clear();
    pending.clear();
    if (connection.getTransactionState() != TransactionState.IDLE) {
      execute("ROLLBACK");
    }
    connection.setAutoCommit(true);
  }

  /**
   * The driver splits text at semicolons by itself, so its own parser must see one statement that
   * ends where it should.
   */
  private static void requireOneStatement(String sql) throws SQLException {
    List<NativeQuery> parts = Parser.parseJdbcSql(sql + "\n;x", true, false, true, false, false);
    if (parts.size() != 2 || !parts.get(1).nativeSql.equals("x")) {
      throw ToolException.refused(
          "the driver does not read this as one complete statement. Check its quotes and parentheses.");
    }
  }

  @Override
  protected void configure(Statement statement, Read read) throws SQLException {
    statement.setMaxRows(read.maxRows());
    statement.setFetchSize(fetchSize);
    // Planning a catalog read takes longer than running it.
    if (statement instanceof PreparedStatement && settings.direct()) {
      ((PGStatement) statement).setPrepareThreshold(1);
    }
  }

  /** By the type's number, since its name would cost a catalog query. */
  @Override
  protected ColumnReader reader(ResultSet rows, int column) {
    int oid = ((PgResultSet) rows).getColumnOID(column);
    return oid == Oid.BYTEA
        ? ColumnReader.BINARY
        : ColumnReader.plain(
            switch (oid) {
              case Oid.TEXT, Oid.VARCHAR, Oid.BPCHAR, Oid.NAME, Oid.CHAR -> ResultColumn.Type.TEXT;
              case Oid.INT2, Oid.INT4, Oid.INT8, Oid.OID, Oid.FLOAT4, Oid.FLOAT8, Oid.NUMERIC ->
                  ResultColumn.Type.NUMBER;
              case Oid.BOOL -> ResultColumn.Type.BOOLEAN;
              case Oid.DATE, Oid.TIME, Oid.TIMETZ, Oid.TIMESTAMP, Oid.TIMESTAMPTZ ->
                  ResultColumn.Type.TEMPORAL;
              case Oid.JSON, Oid.JSONB -> ResultColumn.Type.JSON;
              default -> ResultColumn.Type.OTHER;
            });
  }

  @Override
  public void cancel() throws SQLException {
    connection.cancelQuery();
  }

  @Override
  protected boolean isBroken(SQLException failure) {

    // 08P01 is also the answer to a statement with a $1 in it.
    return (super.isBroken(failure)
            && !String.valueOf(failure.getMessage()).contains("bind message"))
        || String.valueOf(failure.getSQLState()).startsWith("57P")
        || "25P03".equals(failure.getSQLState());
  }

  @Override
  protected ToolException word(SQLException failure) {
    return PostgresFailures.querying(failure, this);
  }
}
