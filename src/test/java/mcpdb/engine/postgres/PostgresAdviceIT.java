package mcpdb.engine.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import mcpdb.testing.Advised;
import mcpdb.testing.LocalServer;
import mcpdb.testing.McpClient;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each kind of index that is advised can be created as printed, and is then used. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class PostgresAdviceIT {
  private static final PostgresDatabase ADMIN = PostgresDatabase.INSTANCE;
  private LocalServer server;
  private McpClient client;

  @BeforeAll
  void seed() {
    server = new LocalServer("postgres-vector");
    ADMIN.execute(
        server.url(),
"""
create schema ext; create extension vector schema ext; alter database postgres set search_path = public, ext;
create table event (id int primary key, at timestamptz, payload jsonb, tags int[], email text, "Note" varchar(80), embedding ext.vector(3), loose ext.vector, kind int);
insert into event select n, timestamptz '2024-01-01' + n * interval '1 hour', jsonb_build_object('ref', 'r' || n, 'n', n), array[n, n + 1], 'U' || n || '@example.com', md5(n::text), array[n, n % 7, n % 13], array[n], n % 5 from generate_series(1, 8000) n;
create table reading (day int, sensor int) partition by range (day);
create table early partition of reading for values from (0) to (10000); create table late partition of reading for values from (10000) to (30000);
insert into reading select n, n % 900 from generate_series(0, 29999) n;
create table page as select n as id, 'b' || n as body from generate_series(1, 8000) n;
insert into page select 0, string_agg(md5(n::text), '') from generate_series(1, 400) n;
create materialized view copied as select id, email from event;
analyze""");
    client = McpClient.on(server.url());
  }

  @AfterAll
  void close() {
    if (client != null) {
      client.close();
    }
    if (server != null) {
      server.close();
    }
  }

  private String explain(String sql) {
    return client.call("explain_query", "query", sql).ok();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "select * from event e where e.payload->>'ref' = 'r7'|event ((payload ->> 'ref'))",
        "select * from event where (payload->>'n')::int = 7|event (((payload ->> 'n')::int))",
        "select * from event where lower(email) = $1|event ((lower(email)))",
        "select * from event where email like 'U123%'|event (email text_pattern_ops)",
        "select * from event where \"Note\" ilike '%c4ca42%'|event USING gin (\"Note\" gin_trgm_ops)",
        "select * from event where payload @> '{\"ref\": \"r7\"}'|event USING gin (payload)",
        "select * from event where tags && array[7]|event USING gin (tags)",
        "select * from event where to_tsvector('simple', email) @@ to_tsquery('simple', 'u7')|event USING gin ((to_tsvector('simple', email)))",
        "select id from event order by embedding <-> '[1,2,3]' limit 5|event USING hnsw (embedding ext.vector_l2_ops)",
        "select id, embedding <=> $1 as d from event order by d limit $2|event USING hnsw (embedding ext.vector_cosine_ops)",
        "select * from event order by at desc nulls last limit 10|event (at DESC NULLS LAST)",
        "select * from event where upper(email::text) = upper('u7@example.com')|event ((upper(email::text)))",
        "select * from page where body = 'b7'|page USING hash (body)",
        "select * from copied where id = 5|copied (id)"
      })
  void theAdvisedIndexBlocksNoWritesAndIsUsed(String sql, String definition) {
    String reply = explain(sql);
    List<String> advised = Advised.statements(reply);
    assertThat(advised)
        .as(reply)
        .last()
        .asString()
        .startsWith("CREATE INDEX CONCURRENTLY ")
        .endsWith(" ON " + definition + ";");
    assertThat(reply).contains("untried (HypoPG is not installed)").doesNotContain("range", "date");
    advised.forEach(statement -> ADMIN.execute(server.url(), statement));
    ADMIN.execute(server.url(), "analyze event");
    String name = Advised.name(advised.get(advised.size() - 1));
    assertThat(explain(sql)).contains("using " + name, "no problem found");
    ADMIN.execute(server.url(), "drop index " + name);
  }

  @Test
  void whatNoIndexCanServeAsItStandsGetsTheWayToRewriteIt() {
    String day = explain("select * from event where at::date = '2024-03-01'");
    assertThat(day).contains("at >= its start");
    assertThat(explain("select * from event where id = 5.0"))
        .contains("an implicit cast to the value's type defeats the index event_pkey");
    assertThat(explain("select * from event where 7 = any(tags)"))
        .contains("tags @> ARRAY[7]", "USING gin (tags)");
    assertThat(explain("select * from page order by body limit 5"))
        .contains("fails if one in body exceeds");
    assertThat(Advised.statements(day))
        .containsExactly("CREATE INDEX CONCURRENTLY event_at_idx ON event (at);");
    assertThat(explain("select id from event order by 1 - (embedding <=> '[1,2,3]') desc limit 5"))
        .contains("only the bare distance in ascending order", "vector_cosine_ops");
    assertThat(explain("select id from event order by loose <-> '[1]' limit 5"))
        .contains("a stated number of dimensions")
        .doesNotContain("CREATE");
    assertThat(explain("select * from event where payload->>$1 = $2"))
        .contains("needs the real constants")
        .doesNotContain("CREATE");
  }

  @Test
  void anIndexScanThatDiscardsMostOfItsRowsIsFoundWithAndWithoutRunningIt() {
    for (boolean analyze : List.of(false, true)) {
      assertThat(
              client
                  .call(
                      "explain_query",
                      "query",
                      "select * from event where id < 3000 and email = 'U7@example.com'",
                      "analyze",
                      analyze)
                  .ok())
          .contains("the index event_pkey leaves", "ON event (email");
    }
  }

  @Test
  void aPartitionedTableIsIndexedOnePartitionAtATime() {
    assertThat(explain("select * from reading where day >= 0 and day < 10000"))
        .contains("no problem found");
    try (McpClient hiding =
        McpClient.start(
            McpClient.Mode.IN_PROCESS, Map.of("DB_URL", server.url(), "DB_HIDE", "audit"))) {
      String listing =
          hiding
              .call("explain_query", "query", "select * from reading where sensor = 5")
              .ok()
              .lines()
              .filter(line -> line.endsWith("\\gexec"))
              .findFirst()
              .orElseThrow();
      assertThat(ADMIN.cells(server.url(), listing.replace("\\gexec", "")))
          .containsExactly(
              "CREATE INDEX CONCURRENTLY ON early (sensor)",
              "CREATE INDEX CONCURRENTLY ON late (sensor)");
    }
    List<String> advised = Advised.statements(explain("select * from reading where sensor = $1"));
    assertThat(advised)
        .containsExactly(
            "CREATE INDEX CONCURRENTLY ON early (sensor);",
            "CREATE INDEX CONCURRENTLY ON late (sensor);",
            "CREATE INDEX reading_sensor_idx ON reading (sensor);");
    advised.forEach(statement -> ADMIN.execute(server.url(), statement));
    assertThat(explain("select * from reading where sensor = 5"))
        .contains("using late_sensor_idx", "no problem found");
    assertThat(
            ADMIN.cells(
                server.url(), "select count(*) from pg_index where indrelid = 'late'::regclass"))
        .containsExactly("1");
  }
}
