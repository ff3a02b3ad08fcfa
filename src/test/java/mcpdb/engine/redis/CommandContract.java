package mcpdb.engine.redis;

import static mcpdb.engine.redis.RedisDatabase.command;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.List;
import mcpdb.domain.error.ErrorKind;
import mcpdb.json.Json;
import mcpdb.testing.Answer;
import mcpdb.testing.McpClient;
import mcpdb.testing.Needs;
import mcpdb.testing.Urls;
import org.junit.jupiter.api.Test;

/** {@code redis_command}. */
interface CommandContract extends RedisContract {
  @Test
  default void aCommandLineMayQuoteItsWords() {
    assertThat(client().call("redis_command", "command", "HGET \"peo\\u0070le\" 'name'").ok())
        .startsWith("\"Ada\"");
  }

  @Test
  default void ordinaryReadsGiveCompactJsonAnItemALine() {
    Needs.version(database().url(), "Redis 7.4", "HSCAN NOVALUES");

    try (Admin admin = new Admin(database().fresh(10))) {
      admin.script(
          "SET s 用户",
          "HSET h a 1 b 2",
          "RPUSH l x y z",
          "SADD set m",
          "ZADD z 0.1 low inf high",
          "XADD x 1-1 f v",
          "XADD x 2-1 f v f w",
          "XGROUP CREATE x g 0",
          "GEOADD geo 13.4 52.5 berlin",
          "PFADD hll a b",
          "SET n 9007199254740993");
      admin.run("SET", "min", new byte[] {-128, 0, 0, 0, 0, 0, 0, 0, 0, 32, 0, 0, 0, 0, 0, 1});
    }
    String expected =
        """
        get s => "用户"
        GET missing => null
        MGET n missing => "9007199254740993" null
        BITFIELD_RO min GET i64 0 GET i64 64 => -9223372036854775808 9007199254740993
        HGETALL h => {"a":"1"} {"b":"2"}
        HSCAN h 0 NOVALUES => "a" "b"
        LRANGE l 0 -1 => "x" "y" "z"
        LRANGE l -2 -1 => "y" "z"
        LRANGE l -9999 1 => "x" "y"
        LPOS l y COUNT 0 => 1
        SMEMBERS set => "m"
        SUNION set missing => "m"
        ZRANGE z 0 -1 WITHSCORES => {"low":"0.1"} {"high":"inf"}
        ZRANGE z +inf -inf BYSCORE REV => "high" "low"
        ZRANGEBYSCORE z -inf +inf LIMIT 1 -1 => "high"
        ZINTER 1 z => "low" "high"
        XRANGE x - + => {"id":"1-1","fields":{"f":"v"}} {"id":"2-1","fields":["f","v","f","w"]}
        XREAD COUNT 1 STREAMS x 0 => {"stream":"x","id":"1-1","fields":{"f":"v"}}
        XREAD STREAMS x 9 => null
        XPENDING x g => 0 null null null
        GEOSEARCH geo FROMLONLAT 13 52 BYRADIUS 100 km => "berlin"
        PFCOUNT hll => 2
        SORT_RO l ALPHA DESC LIMIT 0 1 => "z"
        OBJECT ENCODING n => "int"
        CONFIG GET databases => {"databases":"16"}
        CLIENT GETNAME => "mcp-db-server"
        """;
    assertThat(
            expected
                .lines()
                .map(line -> line.split(" => ", -1)[0])
                .map(line -> line + " => " + scratch(line).body().replace('\n', ' ')))
        .containsExactlyElementsOf(expected.lines().toList());
    for (String report :
        List.of(
            "INFO memory",
            "XINFO STREAM x",
            "XINFO GROUPS x",
            "MEMORY STATS",
            "MEMORY USAGE h",
            "SLOWLOG GET",
            "LATENCY LATEST",
            "CLIENT LIST",
            "PUBSUB CHANNELS",
            "COMMAND DOCS get",
            "MODULE LIST",
            "ROLE",
            "TIME",
            "ACL WHOAMI",
            "FUNCTION LIST")) {
      scratch(report).body().lines().forEach(Json::parse);
    }
    assertThat(scratch("GET h").error(ErrorKind.QUERY_FAILED))
        .contains("WRONGTYPE", "describe_table");
    assertThat(scratch("LRANGE l").error(ErrorKind.QUERY_FAILED))
        .contains("wrong number of arguments");
  }

  @Test
  default void binaryAndTextThatLooksLikeItStayApartBothWays() {
    try (Admin admin = new Admin(database().fresh(10))) {
      admin.run(
          "MSET",
          new byte[] {0, -1},
          new byte[] {-1, 0},
          "0x00ff",
          "0xff00",
          "bytes(0x00ff)",
          "third");
    }
    assertThat(scratch("GET", "bytes(0x00ff)").body()).isEqualTo("\"bytes(0xff00)\"");
    assertThat(scratch("GET", "0x00ff").body()).isEqualTo("\"0xff00\"");
    assertThat(scratch("SCAN 0").body().lines().map(key -> scratch("GET", Json.parse(key)).body()))
        .containsExactlyInAnyOrder("\"bytes(0xff00)\"", "\"0xff00\"", "\"third\"");
  }

  @Test
  default void aHugeKeyIsRefusedWholeWithACommandThatReadsAPartOfIt() {
    try (Admin admin = new Admin(database().fresh(10))) {
      admin.repeat(
          20_000,
          "redis.call('HSET', 'h', i, i) redis.call('SADD', 'set', 'm' .. i) redis.call('ZADD', 'z', i, i) redis.call('RPUSH', 'l', i) redis.call('XADD', 'x', '*', 'f', i)");
      admin.repeat(1, "redis.call('SET', 's', string.rep('x', 5000000))");
    }
    for (String whole :
        List.of(
            "GET s",
            "MGET other s",
            "GETRANGE s 0 -1",
            "HGETALL h",
            "HVALS h",
            "SMEMBERS set",
            "LRANGE l 0 -1",
            "ZRANGE z 0 -1 WITHSCORES",
            "ZRANGEBYSCORE z -inf +inf",
            "XRANGE x - +")) {
      String paged =
          scratch(whole)
              .error(ErrorKind.REFUSED)
              .replaceFirst(".*too large to read whole.*in parts: ", "");
      assertThat(scratch(paged).body()).as(paged).hasSizeGreaterThan(300);
    }
    assertThat(scratch("LRANGE l -2 -1").body()).isEqualTo("\"19999\"\n\"20000\"");
    assertThat(scratch("GETRANGE s -2 -1").body()).isEqualTo("\"xx\"");
    for (String wide :
        List.of("LRANGE l -5000 -1", "ZRANGEBYSCORE z 15001 +inf", "ZRANGE z 15000 99999999")) {
      assertThat(scratch(wide).ok())
          .startsWith("\"15001\"\n")
          .contains("1000 rows", "more rows exist");
    }
    assertThat(scratch("SRANDMEMBER set -9000000000").status()).contains("more rows exist");
    assertThat(scratch("XREAD STREAMS x 0").status()).contains("more rows exist");
  }

  @Test
  default void oneValueLargerThanTheHeapIsCutOffAtTheSocket() {
    try (Admin admin = new Admin(database().fresh(10))) {
      admin.script(
          "SETRANGE s 299999999 x",
          "ACL SETUSER getter reset on >getter-pw ~* +get +select +command|info");
      // An account that may not measure a value is the one way past the refusal.
      try (McpClient client =
          McpClient.on(
              Urls.withLogin(Urls.withDatabase(database().url(), "10"), "getter", "getter-pw"))) {
        assertThat(client.call(command("GET s")).error(ErrorKind.QUERY_FAILED))
            .contains("larger than 24 MB");
        assertThat(client.call(command("GET missing")).body()).isEqualTo("null");
        assertThat(client.stderr()).isEmpty();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      } finally {
        admin.script("DEL s", "ACL DELUSER getter");
      }
      admin.repeat(1, "redis.call('RPUSH', 'l', string.rep(string.char(255), 24000000))");
      assertThat(scratch("LINDEX l 0").error(ErrorKind.QUERY_FAILED)).contains("larger than 24 MB");
    }
  }

  @Test
  default void followingTheCursorReachesEveryKeyHoweverLargeAPageIsAskedFor() {
    try (Admin admin = new Admin(database().fresh(10))) {
      admin.repeat(
          3000, "redis.call('SET', string.rep('k', 100) .. i, i) redis.call('HSET', 'h', i, i)");
    }
    assertThat(
            new HashSet<>(
                RedisContract.scanAll(cursor -> scratch("SCAN", cursor, "COUNT", 1_000_000))))
        .hasSize(3001);
    assertThat(
            new HashSet<>(
                RedisContract.scanAll(cursor -> scratch("HSCAN h", cursor, "COUNT", 5000))))
        .hasSize(3000);
    assertThat(scratch("SCAN 0 MATCH h").body()).isEqualTo("\"h\"");
    Answer few = scratch("SCAN 0 MATCH *k7?");
    assertThat(few.body().lines()).hasSize(10);
    assertThat(few.status()).endsWith("scan complete");
    assertThat(
            new HashSet<>(
                RedisContract.scanAll(
                    cursor -> scratch("SCAN", cursor, "MATCH", "*[1-3]", "COUNT", 500))))
        .hasSize(900);
  }
}
