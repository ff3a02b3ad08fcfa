package mcpdb.format.export;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import mcpdb.contract.TestDatabase;
import mcpdb.domain.call.Call;
import mcpdb.domain.call.Lease;
import mcpdb.domain.call.Limits;
import mcpdb.domain.call.Threads;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.engine.postgres.PostgresDatabase;
import mcpdb.engine.sql.PastLayerOne;
import mcpdb.testing.FaultyProxy;
import mcpdb.testing.McpClient;
import mcpdb.testing.Request;
import mcpdb.testing.Urls;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** PostgreSQL's exports go through COPY, which no other read does. */
class PostgresExportIT {
  private static final PostgresDatabase ADMIN = PostgresDatabase.INSTANCE;
  @TempDir Path folder;

  @Test
  void everyEscapeOfCopyIsUndone() throws IOException {
    String sql =
        "select E'\\\\N' a, null b, '' c, E'\\b\\f\\n\\r\\t\\013\\\\' d, '\\x005c'::bytea e, ''::bytea f, true g, 1.50 h, 'NaN'::numeric i, '{\"a\": null}'::jsonb ? 'a' j, '{\"a\": 1.0}'::json k -- end";
    try (McpClient client = Saved.server(ADMIN.url(), folder)) {
      client.call(Saved.query(sql, "a.jsonl")).ok();
      assertThat(Files.readString(folder.resolve("a.jsonl")))
          .isEqualTo(
              "{\"a\":\"\\\\N\",\"b\":null,\"c\":\"\",\"d\":\"\\b\\f\\n\\r\\t\\u000B\\\\\",\"e\":\"0x005c\",\"f\":\"0x\",\"g\":true,\"h\":1.50,\"i\":\"NaN\",\"j\":true,\"k\":\"{\\\"a\\\": 1.0}\"}\n");
      client
          .call(
              Saved.query(
                  "select interval '-1 day 2 hours' a, '-infinity'::float8 b, '-1 day'::text c",
                  "a.csv"))
          .ok();
      assertThat(folder.resolve("a.csv"))
          .hasContent("a,b,c\n-1 days +02:00:00,-Infinity,\"'-1 day\"");
    }
  }

  @Test
  void everyKindOfReadCanBeSaved() throws IOException {
    try (McpClient client = Saved.server(ADMIN.url(), folder)) {
      int number = 0;
      for (String sql :
          List.of(
              "table people",
              "values (1), (2)",
              "(select 1 a, 2 a) union all (select 3, 4) order by 1 desc",
              "/* why */ with w as (select 1) select * from w;",
              "show work_mem",
              "explain (costs off) select 1",
              "set timezone = 'Asia/Tokyo'; select '2024-01-01 00:00+00'::timestamptz",
              "select id from people where false")) {
        for (Request read : List.of(Request.query(sql), Request.query(sql).with("max_rows", 1))) {
          String name = number++ + ".csv";
          client.call(read.with("save_as", name)).ok();
          assertThat(Files.readString(folder.resolve(name)))
              .as(sql)
              .isEqualTo(client.call(read).body() + "\n");
        }
      }
      assertThat(client.call(Saved.query("select from people", "none.jsonl")).status())
          .startsWith("2 rows saved");
      assertThat(client.call(Saved.query("select 1; show work_mem; table people", "a.xlsx")).ok())
          .contains("2 rows saved to sheet Result 3");
    }
  }

  @Test
  void errorsAndNoticesAreThoseOfAReplyAndLeaveNoTransaction() {
    String url =
        ADMIN.fresh(
            "create table t as select generate_series(1, 100000) n",
            "create function loud(n int) returns int stable language plpgsql as $$ begin raise notice 'heard'; return n; end $$");
    try (McpClient client = Saved.server(url, folder, "DB_ALLOW_FUNCTIONS", "loud")) {
      assertThat(client.call(Saved.query("select m from t", "a.csv")).error(ErrorKind.QUERY_FAILED))
          .contains("at position 8 (m)");
      assertThat(
              client
                  .call(Saved.query("select 1; select 1 / (n - 90000) from t", "a.xlsx"))
                  .error(ErrorKind.QUERY_FAILED))
          .contains("division by zero", "statement 2 of 2");
      assertThat(
              client
                  .call(Saved.query("select repeat('x', 26000000)", "a.csv"))
                  .error(ErrorKind.QUERY_FAILED))
          .contains("one row is larger than 24 MB");
      assertThat(Saved.names(folder)).isEmpty();
      assertThat(client.call(Saved.query("select loud(n) from t", "a.csv")).status())
          .startsWith("100000 rows")
          .endsWith("heard");
      assertThat(
              ADMIN.cells(
                  url,
                  "select state from pg_stat_activity where datname = current_database() and state like 'idle in%'"))
          .isEmpty();
      assertThat(client.query("select m from t").text()).contains("at position 8 (m)");
    }
  }

  @Test
  void aLinkThatBreaksMidwayLeavesNoFileAndOneThatDiedIdleIsReplaced() throws IOException {
    ConnectionTarget target = Urls.target(ADMIN.url());
    try (FaultyProxy proxy = new FaultyProxy(target.endpoints().get(0));
        McpClient client =
            Saved.server(ADMIN.url().replace(target.address(), proxy.address()), folder)) {
      client.query("select 1").ok();
      proxy.dropConnections();
      assertThat(client.call(Saved.query("table people", "a.csv")).status())
          .startsWith("2 rows saved");
      proxy.resetAfter(1 << 20);
      client.call(Saved.query("table big", "b.csv")).error(ErrorKind.CANNOT_CONNECT);
      assertThat(Saved.names(folder)).containsExactly("a.csv");
    }
  }

  @Test
  void twoExportsRunAtOnceWhileReadsGoOnAndCancellingStopsThemAtTheServer() {
    try (McpClient client = Saved.server(ADMIN.url(), folder)) {
      List<Long> ids =
          IntStream.range(0, 7)
              .mapToObj(
                  n -> client.send(ADMIN.slowRead().orElseThrow().with("save_as", n + ".csv")))
              .toList();
      assertThat(
              Threads.await(
                  20_000,
                  () ->
                      Saved.names(folder).size() == 7
                          && ADMIN.slowReadsRunning().orElseThrow() >= 2))
          .isTrue();
      assertThat(client.call(ADMIN.smallRead()).ok()).contains("Ada");
      assertThat(ADMIN.slowReadsRunning()).contains(2);
      ids.forEach(client::cancel);
      assertThat(
              Threads.await(
                  20_000,
                  () ->
                      Saved.names(folder).isEmpty() && ADMIN.slowReadsRunning().orElseThrow() == 0))
          .isTrue();
    }
  }

  @Test
  void aReadingAccountExportsWhatMasksAndRowSecurityLeaveIt() {
    String url =
        ADMIN.fresh(
            "create table t as select n, 'ada@shop.example' email from generate_series(1, 3) n; alter table t enable row level security; create policy p on t using (n < 3); grant select on t to public");
    String user = Urls.target(ADMIN.readerUrl().orElseThrow()).user();
    try (McpClient client =
        Saved.server(
            Urls.withLogin(url, user, TestDatabase.READER_PASSWORD),
            folder,
            "DB_MASK",
            "t.email")) {
      assertThat(client.call(Saved.query("select * from t", "a.csv")).status())
          .contains("masked: t.email", "row security");
      assertThat(folder.resolve("a.csv")).hasContent("n,email\n1,***\n2,***");
    }
  }

  @Test
  void theSessionItselfKeepsAStatementInsideCopyAndReadOnly() {
    Object before = ADMIN.fingerprint();
    Function<String, String> export =
        sql ->
            PastLayerOne.run(
                new Lease(new Call(Call.Tracer.NONE), Limits.DEFAULT, Lease.Purpose.EXPORT),
                ADMIN.url(),
                sql);
    assertThat(export.apply("select 7 n")).startsWith("n\n7\n");
    assertThat(export.apply("select 1) to stdout; commit; delete from t; copy (select 1"))
        .contains("syntax error");
    assertThat(export.apply("select 1) t, (select 2")).contains("syntax error");
    assertThat(export.apply("with d as (delete from t returning *) select * from d"))
        .contains("data-modifying");
    assertThat(export.apply("select * from t for update")).contains("read-only transaction");
    assertThat(ADMIN.fingerprint()).isEqualTo(before);
  }
}
