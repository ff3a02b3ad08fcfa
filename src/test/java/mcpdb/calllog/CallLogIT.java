package mcpdb.calllog;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mcpdb.contract.SqlDatabase;
import mcpdb.domain.call.Threads;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.engine.clickhouse.ClickhouseDatabase;
import mcpdb.engine.mysql.MysqlDatabase;
import mcpdb.engine.postgres.PostgresDatabase;
import mcpdb.json.Json;
import mcpdb.testing.McpClient;
import mcpdb.testing.McpClient.Mode;
import mcpdb.testing.Passwords;
import mcpdb.testing.Run;
import mcpdb.testing.Urls;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class CallLogIT {
  @TempDir Path temporary;

  @Test
  void anEntryHoldsWhatWasReallySentAndARefusalIsMarked() throws IOException {
    Path folder = temporary.resolve("logs");
    try (McpClient client =
        McpClient.start(
            Mode.JAR,
            Map.of("DB_URL", PostgresDatabase.INSTANCE.url(), "DB_LOG_DIR", folder.toString()))) {
      client.query("select name from people order by id").ok();
      client.query("delete from t").error(ErrorKind.REFUSED);
    }
    assertThat(FolderLogTest.newestFirst(folder))
        .satisfiesExactly(
            refused ->
                assertThat(List.of(refused.outcome(), refused.statements()))
                    .containsExactly("refused", List.of()),
            read ->
                assertThat(Json.write(read.toJson()))
                    .contains(
                        "\"client\":\"test\"",
                        "\"connection\":\"default/test_",
                        "BEGIN READ ONLY",
                        "order by id LIMIT 101",
                        "\"outcome\":\"ok\"",
                        "Ada"));
    assertThat(Stream.of(folder, folder.resolve(folder.toFile().list()[0])))
        .extracting(path -> PosixFilePermissions.toString(Files.getPosixFilePermissions(path)))
        .containsExactly("rwx------", "rw-------");
  }

  @Test
  void severalProcessesShareAFolder() throws IOException {
    List<McpClient> clients =
        Stream.generate(() -> McpClient.start(Mode.JAR, Map.of("DB_LOG_DIR", temporary.toString())))
            .limit(3)
            .toList();
    clients.stream()
        .map(
            client ->
                CompletableFuture.runAsync(
                    () ->
                        IntStream.range(0, 150)
                            .forEach(i -> client.query("select * from orders").ok()),
                    Threads.WORKERS))
        .toList()
        .forEach(CompletableFuture::join);
    clients.forEach(McpClient::close);
    assertThat(FolderLogTest.newestFirst(temporary)).hasSize(450);
  }

  @Test
  void aFailingSinkIsReportedOnceAndFailsNoCall() throws IOException {
    McpClient client =
        McpClient.start(
            Mode.JAR,
            Map.of(
                "DB_LOG_FILE",
                Files.createFile(temporary.resolve("file")).resolve("below").toString(),
                "DB_LOG",
                "true"));
    try (client) {
      IntStream.range(0, 3).forEach(i -> client.query("select '\u001b[2J\n" + i + "'").ok());
    }
    assertThat(client.stderr())
        .containsOnlyOnce("cannot write")
        .contains("OK run_query demo/main")
        .doesNotContain("\u001b");
  }

  @Test
  void noPasswordReachesAReplyALogOrStderr() throws IOException {
    PostgresDatabase postgres = PostgresDatabase.INSTANCE;
    String role = "secretive_" + ProcessHandle.current().pid();
    postgres.execute(postgres.url(), "create role " + role + " login");
    ConnectionTarget target = Urls.target(postgres.url());
    String place = target.address() + "/" + target.database();
    Random random = new Random(1);
    Map<String, String> settings =
        Map.of(
            "DB_LOG",
            "1",
            "DB_LOG_DIR",
            temporary.toString(),
            "DB_LOG_FILE",
            temporary.resolve("pretty").toString(),
            "DB_URL",
            "postgres://" + role + ":" + Passwords.random(random) + "@" + place,
            "DB_URL_BROKEN",
            "postgress://u:" + Passwords.random(random) + "@" + place,
            "DB_PROFILES",
            "{\"a\":{\"password\":" + Passwords.random(random));
    McpClient client = McpClient.start(Mode.JAR, settings);
    try (client) {
      for (int i = 0; i < 25; i++) {
        String password = Passwords.random(random);
        postgres.execute(
            postgres.url(),
            "alter role " + role + " password '" + password.replace("'", "''") + "'");
        Passwords.assertNoneIn(
            client.call("connect", "url", Urls.withLogin(postgres.url(), role, password)).ok());
        Passwords.assertNoneIn(
            client.query("select $q$" + password + "$q$::int").error(ErrorKind.QUERY_FAILED));
        for (String url :
            List.of(
                "postgres://" + role + ":%s@" + place,
                "jdbc:postgresql://" + place + "?user=" + role + "&password=%s",
                "nonsense://u:%s@" + place,
                "u:%s@" + place,
                "postgres://u:%s@127.0.0.1:port")) {
          Passwords.assertNoneIn(
              client.call("connect", "url", url.replace("%s", Passwords.random(random))).text());
        }
        Passwords.assertNoneIn(
            client
                .call(
                    "connect",
                    "url",
                    "postgres://" + role + "@" + place,
                    i % 2 == 0 ? "password" : "passwd",
                    Passwords.random(random))
                .text());
        Passwords.assertNoneIn(
            client
                .call(
                    "use_connection",
                    "connection",
                    "postgres://u:" + Passwords.random(random) + "@" + place)
                .text());
      }
      Passwords.assertNoneIn(client.call("list_connections", "check", true).ok());
    }
    assertThat(client.stderr()).contains("connect");
    Passwords.assertNoneIn(client.stderr());
    for (String file : temporary.toFile().list()) {
      Passwords.assertNoneIn(Files.readString(temporary.resolve(file)));
    }
    for (String command : List.of("doctor", "setup")) {
      Map<String, String> cached = new HashMap<>(settings);
      cached.put("XDG_CACHE_HOME", temporary.toString());
      Passwords.assertNoneIn(Run.jar(cached, command).toString());
    }
  }

  @Test
  void everyCallIsLoggedAsSentButForItsSecrets() throws IOException {
    String attempt = "select * from t where name = 'password'; delete from t where s = 'paid'";
    String plain = "select count(*) from orders";
    try (McpClient client =
        McpClient.start(
            Mode.JAR, Map.of("DB_LOG_DIR", temporary.toString(), "DB_LOG_TOKEN", "orders"))) {
      client.query(attempt).error(ErrorKind.REFUSED);
      client.query(plain).ok();
      client.query("select 'host=h password=x' as dsn").ok();
      client.call("connect", "url", "sqlite:/x.db").error(ErrorKind.REFUSED);
      assertThat(
              client.request(
                  "tools/call",
                  Json.object("name", "drop_table", "arguments", Map.of("table", "orders"))))
          .containsKey("error");
      assertThat(
              client.request(
                  "tools/call", Json.object("name", "run_query", "arguments", List.of(plain))))
          .containsKey("error");
    }
    List<LogEntry> entries = FolderLogTest.newestFirst(temporary);
    Collections.reverse(entries);
    assertThat(entries)
        .extracting(entry -> entry.tool() + " " + entry.arguments().values())
        .containsExactly(
            "run_query [" + attempt + "]",
            "run_query [" + plain + "]",
            "run_query [select 'host=h password=***' as dsn]",
            "connect [sqlite:/x.db]",
            "drop_table [orders]",
            "run_query [[" + plain + "]]");
    assertThat(entries.get(2).reply().get(0)).startsWith("dsn\nhost=h password=***\n\n");
    assertThat(entries.get(4).outcome()).isEqualTo("error");
    assertThat(entries.get(4).reply().get(0)).contains("no tool is named drop_table");
  }

  static Stream<SqlDatabase> sqlEngines() {
    return Stream.of(PostgresDatabase.INSTANCE, MysqlDatabase.MYSQL, ClickhouseDatabase.INSTANCE);
  }

  @ParameterizedTest
  @MethodSource("sqlEngines")
  void aLoggedStatementWithBoundValuesRunsAsItIs(SqlDatabase database) throws IOException {
    try (McpClient client =
        McpClient.start(
            Mode.IN_PROCESS,
            Map.of("DB_URL", database.url(), "DB_LOG_DIR", temporary.toString()))) {
      client.call("describe_table", "tables", List.of(database.people())).ok();
      client.call("describe_table", "tables", List.of("it's?\\"));
    }
    List<String> bound =
        FolderLogTest.newestFirst(temporary).stream()
            .flatMap(entry -> entry.statements().stream())
            .map(LogEntry.Sent::text)
            .filter(text -> text.contains("people") || text.contains("it''s?"))
            .toList();
    assertThat(bound)
        .anyMatch(text -> text.contains("people"))
        .anyMatch(text -> text.contains("it''s?"));
    database.execute(database.url(), bound.toArray(String[]::new));
  }

  @Test
  void doctorSaysWhereTheViewerIs() {
    assertThat(Run.jar(Map.of("DB_LOG_PORT", "7878"), "doctor").out())
        .contains("http://127.0.0.1:7878/", "client's log", "Set DB_LOG_TOKEN");
    assertThat(Run.jar(Map.of("DB_LOG_PORT", "7878", "DB_LOG_TOKEN", "Zq-9x"), "doctor").out())
        .contains("http://127.0.0.1:7878/ and enter the value of DB_LOG_TOKEN")
        .doesNotContain("Zq-9x");
  }
}
