package mcpdb.engine.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import mcpdb.domain.call.Threads;
import mcpdb.testing.Answer;
import mcpdb.testing.McpClient;

/** Other clients' sessions that hold locks and wait for them. */
final class Stage implements AutoCloseable {
  private final MysqlDatabase database;
  private final String url;
  private final List<Connection> connections = new ArrayList<>();
  private final List<String> ids = new ArrayList<>();

  Stage(MysqlDatabase database, String url) {
    this.database = database;
    this.url = url;
  }

  /** Runs the statements in a transaction that stays open, and returns the session's id. */
  String hold(String... statements) throws SQLException {
    Connection connection = database.connect(url);
    connections.add(connection);
    connection.setAutoCommit(false);
    try (Statement statement = connection.createStatement()) {
      ResultSet id = statement.executeQuery("select connection_id()");
      id.next();
      ids.add(id.getString(1));
      for (String sql : statements) {
        statement.execute(sql);
      }
    }
    return ids.get(ids.size() - 1);
  }

  /** Starts a statement that will wait in a new session, and returns the session's id. */
  String block(String waiting) throws SQLException {
    String id = hold();
    Connection connection = connections.get(connections.size() - 1);
    Threads.run(
        () -> {
          try (Statement statement = connection.createStatement()) {
            statement.execute(waiting);
          } catch (SQLException e) {
            // It ends by being killed.
          }
        });
    // InnoDB refreshes its views only after 100 ms in which nobody has read them.
    await()
        .pollInterval(Duration.ofMillis(200))
        .until(
            () ->
                !database
                    .cells(
                        url,
                        "select 1 from information_schema.processlist where id = "
                            + id
                            + " and (state like 'Waiting for %' or id in (select trx_mysql_thread_id from information_schema.innodb_trx where trx_state = 'LOCK WAIT'))")
                    .isEmpty());
    return id;
  }

  /** One call's answer, which must be short and show the given waiter. */
  String diagnosis(McpClient client, String waiter) {
    Answer answer = client.call("diagnose", "topic", "locks");
    assertThat(answer.ok()).contains(waiter);
    assertThat(answer.bytes()).isLessThan(2000);
    return answer.text();
  }

  @Override
  public void close() throws SQLException {
    for (int i = ids.size() - 1; i >= 0; i--) {
      database.execute(url, "kill " + ids.get(i));
      connections.get(i).abort(Runnable::run);
    }
  }
}
