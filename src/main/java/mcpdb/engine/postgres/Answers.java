package mcpdb.engine.postgres;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.BaseStatement;
import org.postgresql.core.Field;
import org.postgresql.core.Oid;
import org.postgresql.core.ParameterList;
import org.postgresql.core.Query;
import org.postgresql.core.QueryExecutor;
import org.postgresql.core.ResultCursor;
import org.postgresql.core.ResultHandlerBase;
import org.postgresql.core.Tuple;

/**
 * What the server answered to the statements of one round trip, by their position. JDBC would drop
 * all of it if one of them failed, and not say which.
 */
final class Answers extends ResultHandlerBase {
  private interface Rows {
    ResultSet open(BaseStatement owner) throws SQLException;
  }

  private final Map<Integer, Rows> rows = new HashMap<>();
  private final Map<Integer, List<String>> warnings = new HashMap<>();
  private int completed;
  private @Nullable SQLException failure;

  private Answers() {}

  /** After a failure the server skips the remaining statements. */
  static Answers to(BaseConnection connection, String sql, List<String> binds, int maxRows)
      throws SQLException {
    QueryExecutor executor = connection.getQueryExecutor();
    if (executor.isClosed()) {
      throw new SQLException("the connection is closed", "08003");
    }
    Query query = executor.createQuery(sql, false, !binds.isEmpty()).query;
    ParameterList values = query.createParameterList();
    for (int i = 0; i < binds.size(); i++) {
      values.setStringParameter(i + 1, binds.get(i), Oid.UNSPECIFIED);
    }
    Answers answers = new Answers();
    try {
      executor.execute(
          query,
          values,
          answers,
          maxRows,
          0,
          QueryExecutor.QUERY_ONESHOT
              | QueryExecutor.QUERY_SUPPRESS_BEGIN
              | QueryExecutor.QUERY_NO_BINARY_TRANSFER);
    } catch (SQLException e) {
      answers.failure = e;
    }
    return answers;
  }

  @Override
  public void handleResultRows(
      Query query, Field[] fields, List<Tuple> tuples, @Nullable ResultCursor cursor) {
    if (getException() == null) {
      rows.put(completed++, owner -> owner.createResultSet(query, fields, tuples, null));
    }
  }

  @Override
  public void handleCommandStatus(String status, long count, long insertOid) {
    if (getException() == null) {
      completed++;
    }
  }

  @Override
  public void handleWarning(SQLWarning warning) {
    warnings
        .computeIfAbsent(completed, position -> new ArrayList<>())
        .add(String.valueOf(warning.getMessage()));
  }

  /** How many statements ran to their end. */
  int completed() {
    return completed;
  }

  Optional<SQLException> failure() {
    return Optional.ofNullable(failure);
  }

  /** Empty for a statement that gives no rows. */
  Optional<ResultSet> result(int position, BaseStatement owner) throws SQLException {
    Rows found = rows.remove(position);
    return found == null ? Optional.empty() : Optional.of(found.open(owner));
  }

  List<String> warnings(int position) {
    return warnings.getOrDefault(position, List.of());
  }
}
