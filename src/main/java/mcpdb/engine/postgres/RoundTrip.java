package mcpdb.engine.postgres;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import mcpdb.engine.jdbc.JdbcSession;
import mcpdb.engine.sql.Read;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.BaseStatement;

/**
 * The statements that a session will send next, all at once, and the reads that wait for their
 * results.
 */
final class RoundTrip {
  private final JdbcSession session;
  private final List<String> statements = new ArrayList<>();

  /** By the position of their statements. */
  private final SortedMap<Integer, Read> pending = new TreeMap<>();

  /** How many of the statements undo an earlier batch that failed. */
  private int undoing;

  RoundTrip(JdbcSession session) {
    this.session = session;
  }

  void add(String sql) {
    statements.add(sql);
  }

  void addAll(List<String> more) {
    statements.addAll(more);
  }

  void add(String sql, Read read) {
    pending.put(statements.size(), read);
    add(sql);
  }

  /** If one of the statements so far fails, the session is not used again. */
  void markAsUndoing() {
    undoing = statements.size();
  }

  void clear() {
    statements.clear();
    pending.clear();
    undoing = 0;
  }

  /**
   * Sends the statements, if there are any.
   *
   * @param streamed whether a read among them is alone, and takes its rows in portions
   * @param own whether the reads are of the catalog, and so bounded by {@link CatalogPortions}
   */
  void send(boolean streamed, boolean own) throws SQLException {
    if (statements.isEmpty()) {
      return;
    }
    List<Read> reads = List.copyOf(pending.values());
    String sql = String.join("\n;", statements);
    List<String> binds = reads.stream().flatMap(read -> read.binds().stream()).toList();
    try {
      if (streamed && !reads.isEmpty()) {
        session.send(sql, binds, reads.get(0), statement -> stream(statement, reads.get(0), own));
      } else {
        deliverAll(
            ask(
                sql,
                binds,
                own
                    ? CatalogPortions.MOST_BUFFERED_ROWS + 1
                    : reads.stream().mapToInt(Read::maxRows).max().orElse(0)),
            own);
      }
    } finally {
      clear();
    }
  }

  private void stream(Statement statement, Read read, boolean own) throws SQLException {
    if (statement.getResultSet() != null) {
      deliver(statement.getResultSet(), read, own);
      JdbcSession.passWarnings(statement, read);
    }
  }

  private Answers ask(String sql, List<String> binds, int maxRows) throws SQLException {
    long start = System.nanoTime();
    try {
      session.lease().checkActive();
      return Answers.to((BaseConnection) session.connection(), sql, binds, maxRows);
    } finally {
      session.trace(sql, binds, start);
    }
  }

  private void deliverAll(Answers answers, boolean own) throws SQLException {
    Optional<SQLException> failure = answers.failure();
    if (answers.completed() < undoing) {
      session.discard();
    }
    if (failure.isPresent() && PostgresFailures.isTooLarge(failure.get())) {
      throw failure.get();
    }
    try (Statement owner = session.connection().createStatement()) {
      for (Map.Entry<Integer, Read> each : pending.headMap(answers.completed()).entrySet()) {
        Read read = each.getValue();
        session.blame(read);
        Optional<ResultSet> rows = answers.result(each.getKey(), (BaseStatement) owner);
        if (rows.isPresent()) {
          deliver(rows.get(), read, own);
        }
        answers.warnings(each.getKey()).forEach(read.warnings());
      }
    }
    if (failure.isPresent()) {
      Optional.ofNullable(pending.get(answers.completed())).ifPresent(session::blame);
      throw failure.get();
    }
  }

  private void deliver(ResultSet rows, Read read, boolean own) throws SQLException {
    session.deliver(rows, own ? CatalogPortions.of(read, rows) : read);
  }
}
