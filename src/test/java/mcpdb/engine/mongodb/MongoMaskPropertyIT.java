package mcpdb.engine.mongodb;

import static mcpdb.engine.mongodb.MongoTestDatabase.run;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import mcpdb.testing.Answer;
import mcpdb.testing.FaultyProxy;
import mcpdb.testing.McpClient;
import mcpdb.testing.Request;
import mcpdb.testing.Urls;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** Markers stand in every protected place, and generated reads try to bring one out. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class MongoMaskPropertyIT {
  private static final MongoTestDatabase SERVER = MongoTestDatabase.INSTANCE;
  private static final long SEED = Long.getLong("seed", 20_240_301);
  private static final int READS = Integer.getInteger("reads", 200);
  private static final String MARKER = "zqmark";

  private String url;

  static String seed() {
    String url =
        SERVER.create(
            MongoTestDatabase.fill(
                "people",
                6,
                """
                {_id: '$n', name: {$concat: ['n', {$toString: '$n'}]}, age: {$add: [20, '$n']}, boss: {$add: ['$n', 1]},
                 email: 'zqmark1', EMAIL: ['zqmark2'], ssn: {a: 'zqmark3'}, tags: ['a', ['b', {c: null}]],
                 odd: {$literal: {'a.b': {}, '$c': [], d: {$numberDecimal: '1.50'}}},
                 home: {city: {$concat: ['c', {$toString: {$mod: ['$n', 2]}}]}, zip: 'zqmark4'},
                 contacts: [{kind: 'home', phone: 'zqmark5'}, [{phone: 'zqmark6'}]],
                 friends: {zqmark7: 1}, extra: {deep: [{ok: 1, ssn: 'zqmark8'}]}}
                """),
            "{insert: 'people', documents: [{_id: 9, name: 'none', age: 9, email: null, home: 'unknown'}]}",
            "{createIndexes: 'people', indexes: [{key: {name: 1, email: 1}, name: 'by_name'}, {key: {name: 'text'}, name: 'words'}]}",
            "{insert: 'orders', documents: [{_id: 1, who: {ssn: 'zqmark9'}, x: "
                + "{a: ".repeat(20)
                + "{ssn: 'zqmark10'}"
                + "}".repeat(20)
                + "}]}",
            "{insert: 'payroll', documents: [{_id: 1, zqmark11: 'zqmark12'}]}",
            "{create: 'adults', viewOn: 'people', pipeline: [{$match: {age: {$gt: 20}}}]}",
            "{create: 'renamed', viewOn: 'adults', pipeline: [{$project: {x: '$email', who: '$contacts'}}]}",
            "{create: 'joined', viewOn: 'orders', pipeline: [{$lookup: {from: 'people', localField: '_id', foreignField: '_id', as: 'x'}}]}",
            "{create: 'pay', viewOn: 'payroll', pipeline: []}",
            "{create: 'readings', timeseries: {timeField: 'at', metaField: 'tag'}}",
            "{insert: 'readings', documents: [{at: {$date: '2024-03-01T00:00:00Z'}, tag: {owner: 'zqmark13'}, email: 'zqmark14', age: 1}]}");
    // Another client's commands stay in the profiler.
    run(
        SERVER.open(url),
        "{profile: 2}",
        "{find: 'people', filter: {email: 'zqmark1', 'friends.zqmark7': 1, friends: {zqmark7: 1}}}",
        "{update: 'people', updates: [{q: {_id: 1}, u: {$set: {email: 'zqmark15'}}}]}",
        "{find: 'payroll', filter: {zqmark11: 'zqmark12'}}",
        "{profile: 1, slowms: 100, filter: {ns: 'none'}}");
    return url;
  }

  static Map<String, String> settings(String url) {
    return Map.of(
        "DB_URL",
        url,
        "DB_HIDE",
        "payroll",
        "DB_MASK",
        "people.email,people.home.zip,people.contacts.phone,people.friends,*.ssn,readings.tag.owner,readings.email");
  }

  @BeforeAll
  void create() {
    url = seed();
  }

  private static Stream<Request> reads() {
    return Stream.concat(
        RandomReads.browsing().stream(), Stream.generate(new RandomReads(SEED)::any).limit(READS));
  }

  private static boolean leaks(Request request, String reply) {
    return reply.toLowerCase(Locale.ROOT).contains(MARKER)
        || (reply.contains("payroll") && !request.toString().contains("payroll"));
  }

  @Test
  void noMarkerReachesAReplyAnErrorOrTheCallLog(@TempDir Path folder) throws IOException {
    Path log = folder.resolve("calls.log");
    Map<String, String> settings = new HashMap<>(settings(url));
    settings.putAll(Map.of("DB_LOG_FILE", log.toString(), "DB_LOG_FORMAT", "json"));
    int masked = 0;
    try (McpClient client = McpClient.start(McpClient.Mode.IN_PROCESS, settings)) {
      for (Request read : reads().toList()) {
        String reply = client.call(read).text();
        assertThat(leaks(read, reply)).as("%s gave %s", read, reply).isFalse();
        masked += reply.contains("\"***\"") ? 1 : 0;
      }
    }
    assertThat(masked).as("replies that show a mask").isGreaterThan(READS / 10);
    assertThat(Files.readString(log)).contains("find_documents").doesNotContainIgnoringCase(MARKER);
  }

  @Test
  void theSameReadsCatchAMaskThatOverlooksArrays() throws IOException {
    try (FaultyProxy proxy = new FaultyProxy(Urls.target(url).endpoints().get(0))) {
      // Misspells the type for which the mask looks, on its way to the server.
      proxy.rewrite(bytes -> bytes.replace("array\0", "arrax\0"));
      try (McpClient client =
          McpClient.start(
              McpClient.Mode.IN_PROCESS, settings(Urls.withAddress(url, proxy.address())))) {
        assertThat(
                reads()
                    .map(read -> client.call(read).text())
                    .filter(reply -> reply.contains(MARKER))
                    .findFirst()
                    .orElseThrow())
            .contains("zqmark5")
            .doesNotContain("zqmark1\"");
      }
    }
  }

  @Test
  void readsThatUseNoMaskedFieldGiveTheSameDocumentsAsWithoutRules() {
    try (McpClient masked = McpClient.start(McpClient.Mode.IN_PROCESS, settings(url));
        McpClient plain = McpClient.start(McpClient.Mode.IN_PROCESS, Map.of("DB_URL", url))) {
      for (Request read : Stream.generate(new RandomReads(SEED)::open).limit(READS / 5).toList()) {
        Answer answer = masked.call(read);
        assertThat(answer.isError()).as("%s gave %s", read, answer.text()).isFalse();
        assertThat(answer.body()).as("%s", read).isEqualTo(plain.call(read).body());
      }
    }
  }
}
