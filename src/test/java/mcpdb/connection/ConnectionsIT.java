package mcpdb.connection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import mcpdb.contract.TestDatabase;
import mcpdb.domain.error.ErrorKind;
import mcpdb.engine.postgres.PostgresDatabase;
import mcpdb.testing.Answer;
import mcpdb.testing.Jar;
import mcpdb.testing.McpClient;
import mcpdb.testing.McpClient.Mode;
import mcpdb.testing.Request;
import mcpdb.testing.Run;
import mcpdb.testing.Urls;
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
}
