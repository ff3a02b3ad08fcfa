package mcpdb.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import mcpdb.testing.Answer;
import mcpdb.testing.Incidents;
import mcpdb.testing.McpClient;
import mcpdb.testing.Urls;
import org.junit.jupiter.api.Test;

/** Staged lock incidents, each of which one short call must explain. */
public interface LockContract extends Contract {
  @Override
  SqlDatabase database();

  /** The query that gives a connection its own id. */
  String ownSessionId();

  @Test
  default void aThreeDeepChainIsShownUnderItsRoot() throws SQLException {
    assertExplained(
        List.of(
            List.of("update stock set n = 41 where id = 1"),
            List.of("update stock set n = 0 where id = 2", "update stock set n = 42 where id = 1"),
            List.of("update stock set n = 0 where id = 3", "update stock set n = 43 where id = 2"),
            List.of("update stock set n = 44 where id = 3")));
  }

  @Test
  default void ddlBehindAnIdleTransactionIsTracedToIt() throws SQLException {
    assertExplained(
        List.of(
            List.of("select n from stock where id = 1"),
            List.of("alter table stock add column note int")));
  }

  /**
   * The first session's statements end; each other session's last one waits for the session before.
   */
  private void assertExplained(List<List<String>> sessions) throws SQLException {
    String url =
        database()
            .fresh(
                "create table stock (id int primary key, n int)",
                "insert into stock values (1, 1), (2, 2), (3, 3)");
    SqlIncidents staging = new SqlIncidents(database(), url);
    List<String> ids = new ArrayList<>();
    try (McpClient client = McpClient.on(url);
        Incidents.Scene scene = new Incidents.Scene()) {
      for (List<String> statements : sessions) {
        Statement statement = staging.session(scene);
        try (ResultSet id = statement.executeQuery(ownSessionId())) {
          id.next();
          ids.add(id.getString(1));
        }
        statement.execute("begin");
        int atOnce = ids.size() == 1 ? statements.size() : statements.size() - 1;
        for (String sql : statements.subList(0, atOnce)) {
          statement.execute(sql);
        }
        statements.stream()
            .skip(atOnce)
            .forEach(sql -> scene.inBackground(() -> statement.execute(sql)));
      }
      await()
          .pollInterval(Duration.ofMillis(300))
          .atMost(Duration.ofSeconds(30))
          .untilAsserted(
              () -> {
                Answer answer = client.call("diagnose", "topic", "locks");
                assertThat(answer.ok().lines().filter(line -> line.startsWith("root")))
                    .singleElement()
                    .asString()
                    .contains(
                        " " + ids.get(0) + " ",
                        "user " + Urls.target(url).user(),
                        "idle in transaction")
                    .containsIgnoringCase(sessions.get(0).get(0).substring(0, 6));
                for (int depth = 1; depth < ids.size(); depth++) {
                  assertThat(answer.text())
                      .contains("\n" + "  ".repeat(depth) + ids.get(depth) + " ");
                }
                assertThat(answer.bytes()).isLessThan(2000);
              });
      await()
          .pollInterval(Duration.ofMillis(300))
          .atMost(Duration.ofSeconds(30))
          .untilAsserted(
              () ->
                  assertThat(client.call("diagnose").ok())
                      .startsWith("CRITICAL")
                      .contains("root blocker " + ids.get(0)));
    }
  }
}
