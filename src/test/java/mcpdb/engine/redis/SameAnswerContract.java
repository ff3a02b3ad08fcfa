package mcpdb.engine.redis;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static mcpdb.engine.redis.RedisContract.account;
import static mcpdb.engine.redis.RedisContract.inProcess;
import static mcpdb.engine.redis.RedisDatabase.command;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mcpdb.domain.error.ErrorKind;
import mcpdb.format.Results;
import mcpdb.json.Json;
import mcpdb.testing.Answer;
import mcpdb.testing.Calls;
import mcpdb.testing.LocalServer;
import mcpdb.testing.McpClient;
import mcpdb.testing.Needs;
import mcpdb.testing.Run;
import mcpdb.testing.Urls;
import mcpdb.validation.keyvalue.BinaryText;
import mcpdb.validation.keyvalue.Command;
import org.junit.jupiter.api.Test;

/** Ordinary reads run, and give what the engine's own client gives. */
interface SameAnswerContract extends RedisContract {
  String READS =
      """
      GET bin
      GET empty
      GET none
      GET bytes(0x00ff)
      MGET bin none empty h text bin
      GETRANGE text -4 -1
      GETRANGE text 1 0
      GETRANGE text 0 -999
      STRLEN bin
      BITFIELD_RO bin GET i8 0 GET u4 4
      HGET h bytes(0x)
      HMGET h bytes(0xff00) none bytes(0x) bytes(0x)
      HGETALL h
      HKEYS h
      HVALS h
      HGETALL none
      LRANGE l 0 -1
      LRANGE l -3 -2
      LRANGE l -99 1
      LRANGE l 1 -2
      LRANGE l 3 1
      LRANGE l 0 -99
      LRANGE l -9223372036854775808 9223372036854775807
      LRANGE long 15000 15040
      LRANGE long -40 -1
      LINDEX l -1
      LPOS l bytes(0x) COUNT 0
      SMEMBERS set
      SINTER set set
      SDIFF set none
      SMISMEMBER set bytes(0x) none
      SRANDMEMBER one -3
      SRANDMEMBER one 0
      ZRANGE z 0 -1 WITHSCORES
      ZREVRANGE z 1 3 WITHSCORES
      ZRANGE z +inf (0 BYSCORE REV WITHSCORES
      ZRANGEBYSCORE z -inf +inf LIMIT 2 -1
      ZRANGEBYSCORE z -inf +inf LIMIT 0 0
      ZRANGEBYSCORE z -inf +inf LIMIT 0 1 LIMIT 1 3
      ZMSCORE z big tiny top none
      ZUNION 2 z z WITHSCORES
      XRANGE x - +
      XREVRANGE x + - COUNT 1
      XREAD COUNT 1 STREAMS x 0
      GEOPOS geo berlin
      GEOSEARCH geo FROMLONLAT 13 52 BYRADIUS 2000 km WITHDIST
      GEOSEARCH geo FROMMEMBER paris BYRADIUS 2000 km DESC WITHCOORD
      GEOSEARCH geo FROMMEMBER paris BYRADIUS 2000 km COUNT 2
      SORT_RO numbers DESC LIMIT 1 -1
      SORT_RO numbers GET # GET weight:*
      PFCOUNT sparse
      PFCOUNT dense
      """;

  private static void fill(Admin admin) {
    byte[] binary = {-1, 0};
    admin.run(
        "MSET",
        "bin",
        new byte[] {-128, 0, 10, 34, 92},
        "empty",
        "",
        new byte[] {0, -1},
        "bytes(0x41)",
        "text",
        "a,\"b\"\r\n户😀",
        "weight:1",
        "");
    admin.run("HSET", "h", "", "", binary, binary, "007", "1e3", "null", "NULL");
    admin.run("RPUSH", "l", "", binary, "-0", " ", "", "9223372036854775808");
    admin.run("SADD", "set", "", binary, "1.0");
    admin.run(
        "ZADD",
        "z",
        "inf",
        "top",
        "-inf",
        "",
        "9007199254740993",
        "big",
        "1e-300",
        "tiny",
        "1.7976931348623157e308",
        binary,
        "0.1",
        "tenth");
    admin.run("XADD", "x", "1-1", "", binary, "f", "");
    admin.run("XADD", "x", "18446744073709551615-5", "f", "1", "f", "2");
    admin.script(
        "SADD one m",
        "RPUSH numbers 1e3 1 -inf 2.5",
        "PFADD sparse a b c",
        "GEOADD geo 13.4 52.5 berlin 2.35 48.85 paris 12.5 41.9 rome");
    admin.repeat(20_000, "redis.call('RPUSH', 'long', i) redis.call('PFADD', 'dense', i)");
  }

  /** Every value of a reply in order, each byte as one character. */
  private static Stream<String> values(Object json) {
    if (json instanceof Map<?, ?> object) {
      boolean entry = object.containsKey("fields");
      return object.entrySet().stream()
          .flatMap(
              pair ->
                  Stream.concat(
                      entry ? Stream.empty() : values(pair.getKey()), values(pair.getValue())));
    }
    return json instanceof List<?> list
        ? list.stream().flatMap(SameAnswerContract::values)
        : Stream.of(
            json instanceof String text
                ? '"' + new String(BinaryText.bytes(text), ISO_8859_1)
                : Json.write(json));
  }

  /** The same, from a line of {@code redis-cli --csv}. */
  private static List<String> valuesOfCsv(String line) {
    Pattern hex = Pattern.compile("\\\\(x(..)|.)");
    return Pattern.compile("(\"(?:[^\"\\\\]|\\\\.)*)\"|[^,]+")
        .matcher(line)
        .results()
        .map(
            cell ->
                cell.group(1) == null
                    ? cell.group().replace("NULL", "null")
                    : hex.matcher(cell.group(1))
                        .replaceAll(
                            escape ->
                                Matcher.quoteReplacement(
                                    escape.group(2) == null
                                        ? escape.group().translateEscapes()
                                        : Character.toString(
                                            Integer.parseInt(escape.group(2), 16)))))
        .toList();
  }

  private static String quoted(String word) {
    return '"' + HexFormat.of().withPrefix("\\x").formatHex(BinaryText.bytes(word)) + '"';
  }

  @Test
  default void readsGiveTheValuesThatTheServersOwnClientGivesAlsoToAnAccountThatMayOnlyRead() {
    Needs.version(database().url(), "Redis 7.0", "SORT_RO");

    try (LocalServer server = new LocalServer(database().name());
        Admin admin = new Admin(server.url())) {
      fill(admin);

      Path executable =
          Path.of(
              admin
                  .run("INFO", "server")
                  .toString()
                  .replaceFirst("(?s).*executable:(\\S+).*", "$1"));
      String input =
          READS
              .lines()
              .map(
                  line ->
                      Stream.of(line.split(" ", -1))
                          .map(SameAnswerContract::quoted)
                          .collect(Collectors.joining(" ", "", "\n")))
              .collect(Collectors.joining());
      Run cli =
          Run.of(
              new ProcessBuilder(
                  executable.resolveSibling(database().name() + "-cli").toString(),
                  "-h",
                  "127.0.0.1",
                  "-p",
                  String.valueOf(server.port()),
                  "--csv"),
              input);
      assertThat(cli.out().lines())
          .hasSameSizeAs(READS.lines().toList())
          .noneMatch(line -> line.startsWith("ERROR"));
      for (String url :
          List.of(
              server.url(),
              account(server, "plain", "~* +@read"),
              account(server, "bare", "~* +@read -memory"))) {
        Iterator<String> expected = cli.out().lines().iterator();
        try (McpClient client = inProcess(url)) {
          for (String line : READS.lines().toList()) {
            Answer answer = client.call(command(line));
            List<String> values =
                answer.body().lines().flatMap(item -> values(Json.parse(item))).toList();
            List<String> theirs = valuesOfCsv(expected.next());
            if (url.contains("bare") && line.startsWith("SRANDMEMBER one -")) {
              assertThat(answer.status()).contains("call again for others");
            } else {
              assertThat(values).as("%s as %s", line, url).isEqualTo(theirs);
              assertThat(answer.status()).as(line).doesNotContain("more rows exist");
            }
          }
        }
      }
    }
  }

  @Test
  default void withoutCommandInfoCoreReadsRunAndTheSecondCheckStillStopsWrites() {
    try (LocalServer server =
            new LocalServer(database().name(), "--rename-command", "COMMAND", "hidden");
        McpClient client = inProcess(server.url());
        Nodes nodes = new Nodes(Urls.target(server.url()), Calls.settings())) {
      Admin.once(server.url(), "SET", "k", "v");
      assertThat(client.call(command("GET k")).body()).isEqualTo("\"v\"");
      assertThat(client.call(command("PING")).body()).isEqualTo("\"PONG\"");
      assertThat(client.call(command("JSON.GET k")).error(ErrorKind.REFUSED))
          .contains("COMMAND INFO", "sample_table")
          .doesNotContain("ACL");
      for (List<String> write : RedisDatabase.writeCommands()) {
        assertThatThrownBy(
                () ->
                    new CommandRunner(nodes)
                        .run(Calls.started(), new Command(write), new Results(10, 1000, "").next()))
            .hasMessageContaining("will not say whether");
      }
    }
  }

  @Test
  default void theTableOfKnownFlagsAgreesWithTheServer() {
    Needs.version(database().url(), "Redis 8.8", "The array type");

    try (Admin admin = new Admin(database().url())) {
      Map<String, List<?>> flags = new HashMap<>();
      for (String name : KnownFlags.READONLY) {
        if (Json.list(admin.run("COMMAND", "INFO", name)).get(0) instanceof List<?> entry) {
          flags.put(name, Json.list(entry.get(2)));
        }
      }
      assertThat(flags)
          .allSatisfy(
              (name, own) ->
                  assertThat(own.stream().map(Object::toString))
                      .as(name)
                      .contains("readonly")
                      .doesNotContain("write", "may_replicate", "no_auth"));
      // Valkey has no arrays, vector sets or DIGEST.
      assertThat(KnownFlags.READONLY)
          .allMatch(
              name ->
                  flags.containsKey(name)
                      || (database() == RedisDatabase.VALKEY && name.matches("ar.*|v.*|digest")));
    }
  }
}
