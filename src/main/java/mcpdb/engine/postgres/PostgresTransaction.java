package mcpdb.engine.postgres;

import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import mcpdb.domain.error.ToolException;
import mcpdb.engine.jdbc.JdbcSession;
import mcpdb.engine.jdbc.Read;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.NativeQuery;
import org.postgresql.core.Parser;
import org.postgresql.core.TransactionState;

/** Layer two: one read-only transaction, which is always rolled back. */
final class PostgresTransaction {
  private final JdbcSession session;
  private final BaseConnection connection;
  private final List<Read> reads;

  /** What the next round trip will send, and the read that each statement stands for, if any. */
  private final List<String> statements = new ArrayList<>();

  private final List<Read> pending = new ArrayList<>();

  PostgresTransaction(JdbcSession session, List<Read> reads) {
    this.session = session;
    this.connection = (BaseConnection) session.connection();
    this.reads = reads;
  }

  /** {@code settings} are assignments for SET LOCAL. */
  void run(List<String> settings) throws SQLException {
    for (Read read : reads) {
      requireOneStatement(read.sql());
    }
    session.thenAlways(() -> send(settings), this::end);
  }

  private void send(List<String> settings) throws SQLException {
    long fromUser = reads.stream().filter(read -> read.maxRows() > 0).count();
    boolean stepwise = fromUser > 1 || session.isRowByRow();
    statements.add(
        stepwise || (fromUser == 0 && reads.size() > 1)
            ? "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
            : "BEGIN READ ONLY");
    settings.forEach(setting -> statements.add("SET LOCAL " + setting));
    if (fromUser == 0) {
      statements.add("SET LOCAL jit=off");
      statements.add("SET LOCAL plan_cache_mode=force_generic_plan");
    }
    if (stepwise) {
      statements.add(
          "SET LOCAL idle_in_transaction_session_timeout="
              + session.lease().limits().queryTimeoutMillis());
      statements.add("SAVEPOINT s");
    }
    if (!connection.getStandardConformingStrings()) {
      // The driver splits the text by the setting in force, so the setting goes first.
      statements.add("SET LOCAL standard_conforming_strings=on");
      flush();
    }
    for (Read read : reads) {
      if (session.isRowByRow()) {
        flush();
      }
      // The driver keeps a cursor open only for a lone statement, with autocommit off.
      connection.setAutoCommit(!session.isRowByRow());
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
    session.send(
        String.join("\n;", statements),
        binds,
        pending.isEmpty() ? null : pending.get(pending.size() - 1),
        this::deliver);
    statements.clear();
    pending.clear();
  }

  private void deliver(Statement statement) throws SQLException {
    Iterator<Read> waiting = pending.iterator();
    for (int i = 0; i < statements.size() && waiting.hasNext(); i++) {
      if (statement.getResultSet() != null) {
        session.deliver(statement, waiting.next());
      }
      statement.getMoreResults();
    }
  }

  private void end() throws SQLException {
    if (connection.getTransactionState() != TransactionState.IDLE) {
      session.execute("ROLLBACK");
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
}
