package mcpdb.format.export;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import mcpdb.contract.EveryEngine;
import mcpdb.contract.SqlDatabase;
import mcpdb.contract.TestDatabase;
import mcpdb.domain.call.Threads;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.rows.ExportLimits;
import mcpdb.engine.clickhouse.ClickhouseDatabase;
import mcpdb.engine.mongodb.MongoTestDatabase;
import mcpdb.engine.sqlite.SqliteDatabase;
import mcpdb.json.Json;
import mcpdb.testing.Jar;
import mcpdb.testing.McpClient;
import mcpdb.testing.Request;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** What holds for an export from every engine that has one and can be started here. */
@ParameterizedClass
@ValueSource(strings = {"PostgreSQL", "MySQL", "MariaDB", "SQLite", "ClickHouse", "MongoDB"})
class ExportEnginesIT {
  private static final String TEXT = "é \"订单\",\t😀\n";
  private static final long LONG = 100_000_000_000_000L;
  private final TestDatabase database;
  @TempDir Path folder;

  ExportEnginesIT(String engine) {
    database = EveryEngine.databases().get(engine);
  }

  @Test
  void moreThanTheHeapHoldsReadsBackEqual() throws IOException {
    boolean converts = database instanceof SqliteDatabase || database instanceof MongoTestDatabase;
    readsBackEqual(
        20_000,
        "x".repeat(4000),
        64,
        converts ? List.of("a.csv", "a.jsonl", "a.xlsx") : List.of("a.csv"));
  }

  @Test
  @Tag("soak")
  void aMillionRowsReadBackEqual() throws IOException {
    readsBackEqual(1_000_000, "x".repeat(100), 128, List.of("a.csv", "a.jsonl", "a.xlsx"));
  }

  private void readsBackEqual(int count, String padding, int heapMegabytes, List<String> names)
      throws IOException {
    ProcessBuilder server = Jar.process(Saved.settings(fill(count, padding), folder));
    server.command().remove("-XX:TieredStopAtLevel=1");
    server
        .command()
        .replaceAll(word -> word.startsWith("-Xmx") ? "-Xmx" + heapMegabytes + "m" : word);
    try (McpClient client = McpClient.spawn(server).initialize()) {
      for (String name : names) {
        Request all =
            database instanceof SqlDatabase
                ? Request.query("select * from source")
                : Request.of("find_documents", "collection", "source", "projection", "{_id: 0}");
        long id = client.send(all.with("save_as", name));
        // On a busy machine a million rows outlast the client's own patience.
        Threads.await(ExportLimits.DEFAULT.timeoutMillis(), () -> client.isAnswered(id));
        assertThat(client.answer(id).status()).startsWith(count + " rows saved");
        BitSet seen = new BitSet();
        AtomicInteger lines = new AtomicInteger();
        Saved.read(
            folder.resolve(name),
            row -> {
              int n = lines.getAndIncrement() == 0 ? 0 : Integer.parseInt(row.get(0));
              List<String> expected =
                  n == 0
                      ? List.of("n", "large", "maybe", "body")
                      : Arrays.asList(
                          "" + n, "" + (LONG + n), n % 7 == 0 ? null : "" + -n, TEXT + padding + n);
              if (!row.equals(expected)) {
                assertThat(row).as(name).isEqualTo(expected);
              }
              seen.set(n);
            });
        assertThat(List.of(lines.get(), seen.cardinality(), seen.length()))
            .as(name)
            .containsOnly(count + 1);
        Files.delete(folder.resolve(name));
      }
    }
  }

  private String fill(int count, String padding) {
    if (database instanceof SqlDatabase sql) {
      return sql.fresh(
          "create table source "
              + (sql instanceof ClickhouseDatabase ? "engine MergeTree order by n " : "")
              + "as select n, "
              + LONG
              + " + n as large, case when n % 7 <> 0 then -n end as maybe, concat('"
              + TEXT
              + padding
              + "', n) as body from "
              + sql.series(count));
    }
    String document =
        "{$let: {vars: {n: {$add: ['$n', 1]}}, in: {n: '$$n', large: {$add: ['$$n', "
            + LONG
            + "]}, maybe: {$cond: [{$mod: ['$$n', 7]}, {$subtract: [0, '$$n']}, null]}, body: {$concat: ["
            + Json.write(TEXT + padding)
            + ", {$toString: '$$n'}]}}}}";
    return MongoTestDatabase.INSTANCE.create(MongoTestDatabase.fill("source", count, document));
  }

  @Test
  void aCapIsKeptAndAnnouncedAboveThatOfAReply() throws IOException {
    try (McpClient client = Saved.server(database.url(), folder)) {
      String cap = database instanceof SqlDatabase ? "max_rows" : "limit";
      assertThat(client.call(database.bigRead().with("save_as", "a.csv").with(cap, 2500)).status())
          .startsWith("2500 rows saved")
          .contains("more rows exist: leave " + cap + " out");
      assertThat(Saved.rows(folder.resolve("a.csv"))).hasSize(2501);
      assertThat(client.call(database.smallRead().with("save_as", "b.csv").with(cap, 1)).status())
          .startsWith("1 row saved")
          .doesNotContain("more rows");
      assertThat(client.call(database.bigRead()).status())
          .startsWith("100 rows")
          .contains("save_as");
    }
  }

  @Test
  void pastTheSizeLimitTheReadStopsAndNothingIsLeft() {
    Request endless =
        database instanceof SqlDatabase
            ? Request.query("select a.* from big a cross join big b")
            : database.bigRead();
    try (McpClient client = Saved.server(database.url(), folder, "DB_EXPORT_MAX_MB", "1")) {
      assertThat(client.call(endless.with("save_as", "a.csv")).error(ErrorKind.REFUSED))
          .contains("1 MB (DB_EXPORT_MAX_MB)");
      assertThat(Saved.names(folder)).isEmpty();
      assertThat(client.call(database.smallRead()).ok()).contains("Ada");
    }
  }

  @Test
  void anExportHasItsOwnTimeLimit() {
    try (McpClient client = Saved.server(database.url(), folder, "DB_EXPORT_TIMEOUT_MS", "700")) {
      assertThat(
              client
                  .call(database.slowRead().orElseThrow().with("save_as", "a.csv"))
                  .error(ErrorKind.TIMED_OUT))
          .contains("700 ms (DB_EXPORT_TIMEOUT_MS)");
      assertThat(Saved.names(folder)).isEmpty();
      assertThat(Threads.await(20_000, () -> database.slowReadsRunning().orElse(0) == 0)).isTrue();
    }
    try (McpClient client = Saved.server(database.url(), folder, "DB_QUERY_TIMEOUT_MS", "1")) {
      assertThat(client.call(database.smallRead().with("save_as", "a.csv")).ok()).contains("Ada");
    }
  }

  @Test
  void valuesAreThoseOfAReply() throws IOException {
    try (McpClient client = Saved.server(database.url(), folder)) {
      if (database instanceof SqlDatabase sql) {
        int number = 0;
        for (String expression : sql.exactValues().keySet()) {
          String name = number++ + ".csv";
          String query = "select " + expression + " as v, 1 as one";
          client.call(Saved.query(query, name)).ok();
          assertThat(Files.readString(folder.resolve(name)))
              .as(expression)
              .isEqualTo(client.query(query).body().replace("\nNULL,", "\n,") + "\n");
        }
      } else {
        client.call(database.smallRead().with("save_as", "a.jsonl")).ok();
        assertThat(Files.readString(folder.resolve("a.jsonl")))
            .isEqualTo(client.call(database.smallRead()).body() + "\n");
      }
    }
  }
}
