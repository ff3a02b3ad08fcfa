package mcpdb.engine.redis;

import static mcpdb.engine.redis.RedisDatabase.command;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import mcpdb.domain.error.ErrorKind;
import mcpdb.testing.Answer;
import mcpdb.testing.LocalServer;
import mcpdb.testing.McpClient;
import mcpdb.testing.Needs;
import mcpdb.testing.Request;
import mcpdb.testing.Urls;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Masks and hidden keys. */
interface MaskContract extends RedisContract {
  /** Logs every command as a slow one. */
  private LocalServer loggingServer() {
    return new LocalServer(
        database().name(), "--slowlog-log-slower-than", "0", "--slowlog-max-len", "1000");
  }

  private static McpClient start(String url, Map<String, String> rules, String... more) {
    Map<String, String> settings = new HashMap<>(rules);
    settings.put("DB_URL", url);
    for (int i = 0; i < more.length; i += 2) {
      settings.put(more[i], more[i + 1]);
    }
    return McpClient.start(McpClient.Mode.IN_PROCESS, settings);
  }

  private static void plant(String url, int number) {
    try (Admin admin = new Admin(Urls.withDatabase(url, String.valueOf(number)))) {
      MaskedReads.plant(admin, number);
    }
  }

  /** A status line names its database, which is no part of the answer. */
  private static String content(Answer answer) {
    return answer.isError() ? "error" : answer.body();
  }

  @Test
  default void noReadShowsOrDependsOnWhatIsProtectedAndOtherReadsAreUnchanged(@TempDir Path folder)
      throws IOException {
    long seed = Long.getLong("seed", 13);
    Path log = folder.resolve("calls");
    List<MaskedReads.Read> reads = new ArrayList<>(MaskedReads.ofTools());
    reads.addAll(new MaskedReads(seed).ofCommands());
    int compared = 0;
    try (LocalServer server = loggingServer();
        McpClient plain = start(server.url(), Map.of());
        McpClient client =
            start(
                server.url(),
                MaskedReads.RULES,
                "DB_LOG_FILE",
                log.toString(),
                "DB_LOG_FORMAT",
                "json")) {
      plant(server.url(), 1);
      plant(server.url(), 0);
      for (MaskedReads.Read read : reads) {
        String which = "seed " + seed + ": " + read.request();
        Answer answer = client.call(read.request());
        assertThat(answer.text())
            .as(which)
            .matches(text -> !MaskedReads.showsMarker(text))
            .doesNotContain("Exception");
        if (read.steady() && read.harmless()) {
          assertThat(content(answer)).as(which).isEqualTo(content(plain.call(read.request())));
          compared += answer.isError() ? 0 : 1;
        } else if (read.steady() && !answer.isError()) {
          // A length or a test shows no marker, but differs where the protected data does.
          assertThat(content(answer))
              .as(which)
              .isEqualTo(content(client.call(read.request().with("database", "1"))));
        }
      }
    }
    assertThat(compared).isGreaterThan(100);
    assertThat(Files.readString(log))
        .contains("HGETALL")
        .matches(text -> !MaskedReads.showsMarker(text));
  }

  @Test
  default void theGeneratedReadsCatchEachMaskWhenItIsBroken() {
    try (LocalServer server = loggingServer()) {
      plant(server.url(), 0);
      for (List<String> broken :
          List.of(
              List.of("DB_MASK", "user:*.mail,session:*.*"),
              List.of("DB_MASK", "user:*.email,session:*.name"),
              List.of("DB_MASK", "user:*.email,session:*.*,none"),
              List.of("DB_HIDE", "secret:?"))) {
        try (McpClient client =
            start(server.url(), MaskedReads.RULES, broken.get(0), broken.get(1))) {
          assertThat(
                  new MaskedReads(13)
                      .ofCommands().stream()
                          .anyMatch(
                              read -> MaskedReads.showsMarker(client.call(read.request()).text())))
              .as(broken.toString())
              .isTrue();
        }
      }
    }
  }

  @Test
  default void aMaskedValueShowsAsTheMaskAMissingOneAsNullAndTheStatusLineNamesIt() {
    Needs.version(database().url(), "Redis 7.0", "SORT_RO");

    String url = database().fresh(10);
    try (Admin admin = new Admin(url);
        McpClient client = start(url, MaskedReads.RULES)) {
      admin.script(
          "HSET user:1 name Ada email a@b.c",
          "HSET user:2 name Li",
          "MSET session:1 abc open 1",
          "RPUSH ids 1 2");
      Answer fields = client.call(command("HMGET user:1 name email age"));
      assertThat(fields.body()).isEqualTo("\"Ada\"\n\"***\"\nnull");
      assertThat(fields.status()).contains("masked: email");
      assertThat(client.call(command("HGET user:2 email")).ok())
          .startsWith("null")
          .doesNotContain("masked");
      Answer strings = client.call(command("MGET open session:1 session:2"));
      assertThat(strings.body()).isEqualTo("\"1\"\n\"***\"\nnull");
      assertThat(strings.status()).contains("masked: session:1");
      assertThat(client.call("sample_table", "table", "session:1").ok())
          .startsWith("\"***\"")
          .contains("masked: session:1");
      assertThat(client.call("sample_table", "table", "user:*", "profile", true).status())
          .contains("masked: email");
      assertThat(client.call("describe_table", "tables", "session:1").ok())
          .contains("masked: session:1")
          .doesNotContain("length");
      assertThat(client.call(command("SORT_RO ids GET user:*->name")).body())
          .isEqualTo("\"Ada\"\n\"Li\"");
      for (String read :
          List.of(
              "STRLEN session:1",
              "HSTRLEN user:1 email",
              "DUMP user:1",
              "SORT_RO ids BY user:*->email ALPHA")) {
        assertThat(client.call(command(read)).error(ErrorKind.REFUSED)).contains("masked");
      }
    }
  }

  @Test
  default void aHiddenKeyIsAbsentAndARuleWithADotHidesOnlyTheKeysThatItSpells() {
    String url = database().fresh(10);
    try (Admin admin = new Admin(url);
        Admin listener = new Admin(url);
        McpClient client = start(url, Map.of("DB_HIDE", "app.*"))) {
      admin.repeat(300, "redis.call('SET', 'app.' .. i, i)");
      assertThat(client.call(command("RANDOMKEY")).body()).isEqualTo("null");
      admin.script("SET open 1");
      assertThat(client.call(command("RANDOMKEY")).body()).isEqualTo("\"open\"");
      assertThat(RedisContract.scanAll(cursor -> client.call(command("SCAN", cursor))))
          .containsExactly("open");
      assertThat(client.call("list_tables").rows()).map(row -> row.get(0)).containsExactly("open");
      for (String key : List.of("app.1", "app.none")) {
        client.call(command("EXISTS open", key)).error(ErrorKind.NOT_FOUND);
        client.call("sample_table", "table", key).error(ErrorKind.NOT_FOUND);
      }
      listener.run("SUBSCRIBE", "__keyspace@10__:app.1", "news");
      assertThat(client.call(command("PUBSUB CHANNELS")).body())
          .contains("news")
          .doesNotContain("app.1");
    }
  }

  @Test
  default void fieldsNamedLikeCredentialsAreMaskedInEveryShapeUnlessTheGuardIsLifted() {
    Needs.version(database().url(), "Redis 7.0", "SORT_RO");

    try (LocalServer server = loggingServer();
        Admin admin = new Admin(Urls.withDatabase(server.url(), "0"));
        McpClient guarded = start(server.url(), Map.of());
        McpClient lifted = start(server.url(), Map.of("DB_MASK", "none"))) {
      admin.script(
          "HSET u:1 token_count 77 api_key s3cret",
          "XADD x 1-1 token_count 77 api_key s3cret api_key s3cret",
          "RPUSH ids 1");
      Stream<Request> commands =
          Stream.of(
                  "SLOWLOG GET 100",
                  "HMGET u:1 api_key token_count",
                  "HVALS u:1",
                  "HSCAN u:1 0",
                  "HRANDFIELD u:1 2 WITHVALUES",
                  "XRANGE x - +",
                  "XREAD STREAMS x 0",
                  "XINFO STREAM x",
                  "SORT_RO ids GET u:*->token_count GET u:*->api_key")
              .map(RedisDatabase::command);
      Stream<Request> samples =
          Stream.of("u:1", "u:*", "x").map(key -> Request.of("sample_table", "table", key));
      for (Request read : Stream.concat(commands, samples).toList()) {
        assertThat(guarded.call(read).ok())
            .as(read.toString())
            .contains("\"77\"", "***", "masked: ")
            .doesNotContain("s3cret");
        assertThat(lifted.call(read).ok()).as(read.toString()).contains("s3cret");
      }
      admin.script(
          "SET dsn postgres://app:hunter2@db/shop", "CLIENT SETNAME redis://app:hunter2@cache");
      for (Request report :
          List.of(
              command("SLOWLOG GET 100"),
              command("CLIENT LIST"),
              Request.of("diagnose", "topic", "activity"))) {
        assertThat(lifted.call(report).ok())
            .as(report.toString())
            .contains("app:***@")
            .doesNotContain("hunter2");
      }
    }
  }
}
