package mcpdb.connection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import mcpdb.contract.TestDatabase;
import mcpdb.domain.error.ErrorKind;
import mcpdb.engine.postgres.PostgresDatabase;
import mcpdb.json.Json;
import mcpdb.testing.Answer;
import mcpdb.testing.FaultyProxy;
import mcpdb.testing.Jar;
import mcpdb.testing.McpClient;
import mcpdb.testing.McpClient.Mode;
import mcpdb.testing.Request;
import mcpdb.testing.Run;
import mcpdb.testing.Urls;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Switching, and many calls at once, on PostgreSQL. */
class ConnectionsIT {
  private final PostgresDatabase postgres = PostgresDatabase.INSTANCE;

  @Test
  void connectVerifiesFirstAndNeitherReplacesAProfileNorBorrowsItsPassword() {
    String reader = postgres.readerUrl().orElseThrow();
    try (McpClient client = McpClient.start(Mode.JAR, Map.of("DB_URL_PROD", reader))) {
      String withoutPassword = reader.replaceFirst(":[^:/]*@", "@");
      assertThat(client.call("connect", "url", withoutPassword).error(ErrorKind.CANNOT_CONNECT))
          .contains("login");
      client.call("connect", "url", postgres.url(), "name", "PROD").error(ErrorKind.REFUSED);
      client.call("connect", "url", "sqlite:///outside/the/folder.db").error(ErrorKind.REFUSED);
      client
          .call("use_database", "database", "x?socketFactory=java.lang.String")
          .error(ErrorKind.CANNOT_CONNECT);
      assertThat(client.call("list_connections").rows())
          .singleElement()
          .satisfies(row -> assertThat(row).contains("prod", "yes"));

      assertThat(
              client
                  .call(
                      "connect",
                      "url",
                      withoutPassword,
                      "password",
                      TestDatabase.READER_PASSWORD,
                      "name",
                      "mine")
                  .ok())
          .startsWith("Active: mine/");
      client.call("use_database", "database", "postgres").ok();
      assertThat(
              client
                  .call(
                      "run_query",
                      "query",
                      "select name from people where id = 1",
                      "connection",
                      "prod")
                  .cell())
          .isEqualTo("Ada");
      assertThat(client.query("select current_database()").ok())
          .isEqualTo("current_database\npostgres\n\n1 row · mine/postgres");
    }
  }

  @Test
  void pipelinedCallsOverTwelveDatabasesAreEachAnsweredFromTheirOwn() {
    List<String> names =
        Stream.generate(() -> Urls.target(postgres.fresh()).database()).limit(12).toList();
    Random random = new Random(1);
    Map<Long, String> expected = new LinkedHashMap<>();
    try (McpClient client =
        McpClient.start(
            Mode.JAR, Map.of("DB_URL", postgres.url(), "DB_QUERY_TIMEOUT_MS", "110000"))) {
      List<Long> switches = new ArrayList<>();
      for (int i = 0; i < 2000; i++) {
        String name = names.get(random.nextInt(names.size()));
        expected.put(
            client.send(Request.query("select current_database(), " + i).with("database", name)),
            name + "," + i);
        if (i % 40 == 0) {
          switches.add(client.send(Request.of("use_database", "database", name)));
        }
        if (i % 50 == 0) {
          client.cancel(client.send(Request.query("select pg_sleep(200)").with("database", name)));
        }
      }
      expected.forEach(
          (id, row) ->
              assertThat(client.answer(id).ok())
                  .contains("\n" + row + "\n")
                  .endsWith("/" + row.split(",", -1)[0]));
      switches.forEach(id -> client.answer(id).ok());
      await()
          .untilAsserted(
              () ->
                  assertThat(
                          postgres.cells(
                              postgres.url(),
                              "select state from pg_stat_activity where datname in ('"
                                  + String.join("','", names)
                                  + "') and backend_type = 'client backend'"))
                      .hasSizeLessThanOrEqualTo(3 * DriverCache.CAPACITY)
                      .containsOnly("idle"));
    }
  }

  @Test
  @Tag("soak")
  void threadsSocketsAndHeapStayFlatOverAHundredThousandCalls() throws IOException {
    assumeTrue(Files.exists(Path.of("/proc/self/fd")), "needs /proc");
    try (McpClient client = McpClient.on(postgres.url())) {
      List<long[]> samples = new ArrayList<>();
      for (int i = 1; i <= 100_000; i++) {
        // Each hundredth has a new shape, and each thousandth fails.
        Answer answer =
            client.query(
                "select name as n"
                    + (i % 100 == 0 ? i : 0)
                    + " from people where id = "
                    + (i % 1000 == 0 ? "nothing" : i % 3));
        assertThat(answer.isError()).isEqualTo(i % 1000 == 0);
        if (i == 10_000 || i == 100_000) {
          samples.add(usage(client.process().pid()));
        }
      }
      assertThat(samples.get(1)[0]).as("threads").isLessThanOrEqualTo(samples.get(0)[0] + 4);
      assertThat(samples.get(1)[1]).as("open files").isLessThanOrEqualTo(samples.get(0)[1] + 2);
      assertThat(samples.get(1)[2])
          .as("live heap")
          .isLessThanOrEqualTo(samples.get(0)[2] + (2 << 20));
    }
  }

  private static long[] usage(long pid) throws IOException {
    String histogram =
        Run.of(
                new ProcessBuilder(
                    Path.of(Jar.JAVA).resolveSibling("jcmd").toString(),
                    String.valueOf(pid),
                    "GC.class_histogram"),
                "")
            .out()
            .strip();
    try (Stream<Path> threads = Files.list(Path.of("/proc/" + pid + "/task"));
        Stream<Path> files = Files.list(Path.of("/proc/" + pid + "/fd"))) {
      return new long[] {
        threads.count(),
        files.count(),
        Long.parseLong(histogram.substring(histogram.lastIndexOf(' ') + 1))
      };
    }
  }

  @Test
  void aHundredAndTwentyReadsOverFortyDatabasesAndThirtyDiagnosesStayWithinEightConnections()
      throws IOException {
    List<String> names =
        Stream.generate(() -> Urls.target(postgres.fresh()).database()).limit(40).toList();
    try (FaultyProxy proxy = new FaultyProxy(Urls.target(postgres.url()).endpoints().get(0));
        McpClient client =
            McpClient.start(
                Mode.JAR,
                Map.of(
                    "DB_URL",
                    Urls.withAddress(postgres.url(), proxy.address()),
                    "DB_QUERY_TIMEOUT_MS",
                    "110000"))) {
      Map<Long, String> reads = new LinkedHashMap<>();
      for (int i = 0; i < 120; i++) {
        String name = names.get(i % names.size());
        reads.put(
            client.send(
                Request.query("select current_database(), pg_sleep(0.05)").with("database", name)),
            name);
      }
      List<Long> diagnoses =
          names.stream()
              .limit(30)
              .map(name -> client.send(Request.of("diagnose", "database", name)))
              .toList();
      reads.forEach((id, name) -> assertThat(client.answer(id).cell()).isEqualTo(name));
      diagnoses.forEach(id -> client.answer(id).ok());
      assertThat(proxy.mostOpen()).isBetween(6, 8);
    }
  }

  @Test
  void eachProfileKeepsItsLimitsAndATimeOutNamesTheSettingInForce() throws SQLException {
    String url = postgres.fresh("create table held (id int)");
    String profiles =
        Json.write(
            Map.of(
                "hasty",
                Map.of("url", postgres.fresh(), "timeout_ms", 700),
                "same",
                Map.of("url", url, "timeout_ms", 700)));
    try (McpClient client =
            McpClient.start(Mode.IN_PROCESS, Map.of("DB_URL", url, "DB_PROFILES", profiles));
        Connection migration = postgres.connect(url);
        Statement statement = migration.createStatement()) {
      client.call("compare_schemas", "other_connection", "hasty").ok();
      assertThat(
              client
                  .call(Request.query("select pg_sleep(5)").with("connection", "same"))
                  .error(ErrorKind.TIMED_OUT))
          .contains("700 ms", "timeout_ms")
          .doesNotContain("DB_QUERY_TIMEOUT_MS");
      assertThat(
              client
                  .query(
                      "select current_setting('statement_timeout'), current_setting('lock_timeout')")
                  .rows())
          .containsExactly(List.of("30s", "5s"));
      statement.execute("begin; lock table held");
      long start = System.nanoTime();
      assertThat(client.query("select * from held").error(ErrorKind.TIMED_OUT)).contains("5000 ms");
      assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofSeconds(4));
    }
  }

  @Test
  void aPasswordThatIsAlsoATablesNameLeavesHintsWhole() {
    try (McpClient client = McpClient.start(Mode.IN_PROCESS, Map.of())) {
      client
          .call("connect", "url", "nonsense", "password", "orders")
          .error(ErrorKind.INVALID_ARGUMENT);
      assertThat(client.call("describe_table", "tables", "ordres").error(ErrorKind.NOT_FOUND))
          .contains("Closest: orders");
      assertThat(client.query("select * from ordres").error(ErrorKind.QUERY_FAILED))
          .contains("Closest: orders");
    }
  }

  @Test
  void cancellingACheckOfTheConnectionsStopsTheChecks() throws IOException {
    try (FaultyProxy proxy = new FaultyProxy(Urls.target(postgres.url()).endpoints().get(0));
        McpClient client =
            McpClient.start(
                Mode.IN_PROCESS,
                Map.of(
                    "DB_URL",
                    Urls.withAddress(postgres.url(), proxy.address()),
                    "DB_QUERY_TIMEOUT_MS",
                    "600000"))) {
      client.query("select 1").ok();
      proxy.swallow();
      long id = client.send(Request.of("list_connections", "check", true));
      await().until(() -> proxy.swallowed() > 0);
      Set<Socket> checking = proxy.clients();
      client.cancel(id);
      await().until(() -> checking.stream().allMatch(Socket::isClosed));
    }
  }

  @Test
  void aWrongPasswordIsTriedOnceForEachCall() throws IOException {
    String reader = postgres.readerUrl().orElseThrow();
    try (FaultyProxy proxy = new FaultyProxy(Urls.target(reader).endpoints().get(0));
        McpClient client =
            McpClient.start(
                Mode.IN_PROCESS,
                Map.of(
                    "DB_URL",
                    Urls.withAddress(reader, proxy.address()) + "?sslmode=disable",
                    "DB_PASSWORD",
                    "not-the-Passw0rd"))) {
      for (int calls = 1; calls <= 3; calls++) {
        assertThat(client.query("select 1").error(ErrorKind.CANNOT_CONNECT)).contains("login");
        assertThat(proxy.accepted()).isEqualTo(calls);
      }
    }
  }

  @Test
  void theDebugLogHasStackTracesButNoPassword() throws IOException {
    String reader = postgres.readerUrl().orElseThrow();
    for (boolean debug : List.of(true, false)) {
      try (McpClient client =
          McpClient.start(Mode.JAR, Map.of("DB_URL", reader, "DB_DEBUG", String.valueOf(debug)))) {
        client
            .query("select '" + TestDatabase.READER_PASSWORD + "'::int")
            .error(ErrorKind.QUERY_FAILED);
        if (debug) {
          assertThat(client.stderr())
              .contains("run_query failed", "\tat mcpdb.", "PSQLException", "\"***\"")
              .doesNotContain(TestDatabase.READER_PASSWORD);
        } else {
          assertThat(client.stderr()).isEmpty();
        }
      }
    }
  }
}
