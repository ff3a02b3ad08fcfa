package mcpdb.engine.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import mcpdb.domain.error.ErrorKind;
import mcpdb.testing.Advised;
import mcpdb.testing.Answer;
import mcpdb.testing.LocalServer;
import mcpdb.testing.McpClient;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/**
 * Trials with HypoPG, as a reading account behind a pooler whose one session every client shares.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class HypotheticalIndexesIT {
  private static final PostgresDatabase ADMIN = PostgresDatabase.INSTANCE;
  private static final String LEFT_BEHIND =
      "select (select count(*) from ext.hypopg()) + (select count(*) from pg_prepared_statements where from_sql), pg_backend_pid()";
  private LocalServer server;
  private LocalServer pooler;
  private McpClient client;

  @BeforeAll
  void seed() {
    server = new LocalServer("postgres-hypopg");
    ADMIN.execute(
        server.url(),
"""
create schema ext; create extension hypopg schema ext; create extension pg_stat_statements;
create table buyer (id int primary key, email text, pad text); insert into buyer select n, 'b' || n, md5(n::text) from generate_series(1, 20000) n;
create table sale (id int primary key, buyer int, made int, pad text); insert into sale select n, n % 20000, n, md5(n::text) from generate_series(1, 60000) n;
create function lower(int) returns int language plpgsql stable as 'begin return $1; end';
create role reader login password 'pw'; grant usage on schema ext to reader; grant pg_read_all_stats to reader; grant select on all tables in schema public to reader;
analyze""");
    pooler =
        new LocalServer(
            "pgbouncer", "host=127.0.0.1 port=" + server.port() + " user=reader password=pw");
    client = McpClient.on(pooler.url());
  }

  @AfterAll
  void close() {
    if (client != null) {
      client.close();
    }
    if (pooler != null) {
      pooler.close();
    }
    if (server != null) {
      server.close();
    }
  }

  /** Checks that the call leaves nothing in the session, which is still the same one. */
  private Answer call(String tool, String argument, String value) {
    String session = ADMIN.cells(pooler.url(), LEFT_BEHIND).get(1);
    Answer answer = client.call(tool, argument, value);
    assertThat(ADMIN.cells(pooler.url(), LEFT_BEHIND)).containsExactly("0", session);
    return answer;
  }

  @Test
  void theReplyGivesTheCostBeforeAndAfter() {
    String reply =
        call(
                "explain_query",
                "query",
                "select * from buyer b join sale s on s.buyer = b.id where b.email = $1")
            .ok();
    assertThat(Advised.statements(reply))
        .containsExactly(
            "CREATE INDEX CONCURRENTLY buyer_email_idx ON buyer (email);",
            "CREATE INDEX CONCURRENTLY sale_buyer_idx ON sale (buyer);");
    assertThat(reply)
        .containsPattern("tried on the planner with the other index: cost \\d{4} → \\d{2}\n")
        .doesNotContain("untried", "btree_");
  }

  @Test
  void anIndexThatThePlannerWouldNotUseIsNotAdvised() {
    assertThat(
            call(
                    "explain_query",
                    "query",
                    "set enable_indexscan = off; set enable_bitmapscan = off; select * from sale where made = 5")
                .ok())
        .contains("was tried on the planner, and saves too little")
        .doesNotContain("CREATE INDEX");
  }

  @Test
  void aTrialOrAPlanThatFailsHalfwayLeavesNothingBehind() {
    assertThat(
            call(
                    "explain_query",
                    "query",
                    "select * from buyer b, sale s where b.email = $1 and lower(s.made) = $2")
                .ok())
        .contains("untried (the trial failed", "buyer (email)");
    assertThat(
            call("explain_query", "query", "select * from sale where made = $1 and id = 1 / 0")
                .error(ErrorKind.QUERY_FAILED))
        .contains("division by zero");
  }

  @Test
  void theBusiestStatementsGetFewIndexesThatWereTriedTogether() {
    ADMIN.execute(
        server.url(),
        "select pg_stat_statements_reset()",
        "select * from sale where buyer = 5",
        "select * from sale where buyer = 6 order by made desc limit 1",
        "update buyer set pad = pad where email = 'b7'",
        "select count(*) from sale where made > 5");
    String reply = call("diagnose", "topic", "indexes").ok();
    assertThat(Advised.statements(reply))
        .as(reply)
        .satisfiesExactlyInAnyOrder(
            one -> assertThat(one).contains("ON sale (buyer"),
            other -> assertThat(other).endsWith("ON buyer (email);"));
    assertThat(reply)
        .contains("tried on the planner with the others")
        .containsPattern("query_id=-?\\d+ \\(cost \\d+ → ");
  }
}
