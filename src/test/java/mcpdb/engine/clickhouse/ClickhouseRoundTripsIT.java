package mcpdb.engine.clickhouse;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import mcpdb.domain.error.ErrorKind;
import mcpdb.testing.McpClient;
import mcpdb.testing.Request;
import mcpdb.testing.Urls;
import mcpdb.testing.Waves;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class ClickhouseRoundTripsIT {
  private static final Request PLAN =
      Request.of("explain_query", "query", "select * from hit where id = 1");
  private static final Request JOIN = Request.of("find_joins", "tables", List.of("hit", "site"));
  private static String url;

  @BeforeAll
  static void fill() {
    url =
        ClickhouseDatabase.INSTANCE.fresh(
            "create table site engine MergeTree order by id as select number + 1 as id from numbers(9)",
            "create table hit engine MergeTree order by id as select number as id, number + 1 as site_id from numbers(9)",
            "create view hits as select * from hit");
  }

  @Test
  void readsThatDoNotDependOnOneAnotherGoSideBySide() throws IOException {
    // Only a statement has an id, and a login has none.
    try (Waves waves =
        new Waves(url, bytes -> bytes.startsWith("POST") && bytes.contains("query_id="))) {
      assertThat(waves.call(Request.query("select 1; select 2; select 3"), 3).blocks())
          .extracting(block -> block.lines().toList().get(1))
          .containsExactly("1", "2", "3");
      assertThat(waves.call(PLAN, 2, 2).ok()).contains("sorting key (id)");
      assertThat(waves.call(JOIN, 3, 1, 1).ok()).contains("9 of 9 sampled values found");
    }
  }

  @Test
  void aPlanGivesTheSortingKeyOfATableBehindAView() {
    try (McpClient client = McpClient.on(url)) {
      assertThat(client.call("explain_query", "query", "select * from hits where id = 1").ok())
          .contains("sorting key (id)");
    }
  }

  @Test
  void theFirstStatementThatFailsIsNamed() {
    try (McpClient client = McpClient.on(url)) {
      assertThat(
              client
                  .query(
                      "select 1; select throwIf(sleep(0.2) = 0, 'late'); select throwIf(1, 'early')")
                  .error(ErrorKind.QUERY_FAILED))
          .contains("late", "statement 2 of 3")
          .doesNotContain("early");
    }
  }

  @Test
  void anAccountWithOneQueryAtATimeGetsThemInTurn() {
    try (McpClient client =
        McpClient.start(
            McpClient.Mode.IN_PROCESS, Map.of("DB_URL", Urls.withLogin(url, "single", "pw")))) {
      assertThat(client.query("select sleep(0.2); select sleep(0.2); select sleep(0.2)").blocks())
          .hasSize(3);
      assertThat(client.call(PLAN).ok()).contains("sorting key (id)");
      assertThat(client.call(JOIN).ok()).contains("9 of 9 sampled values found");
    }
  }
}
