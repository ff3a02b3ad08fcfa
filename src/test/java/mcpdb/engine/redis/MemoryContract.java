package mcpdb.engine.redis;

import static mcpdb.engine.redis.RedisContract.account;
import static mcpdb.engine.redis.RedisContract.inProcess;
import static mcpdb.engine.redis.RedisDatabase.command;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.text.Texts;
import mcpdb.format.Results;
import mcpdb.testing.Answer;
import mcpdb.testing.Calls;
import mcpdb.testing.LocalServer;
import mcpdb.testing.McpClient;
import mcpdb.testing.Needs;
import mcpdb.testing.Request;
import mcpdb.testing.Urls;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;

/** A read leaves the server as it found it. */
interface MemoryContract extends RedisContract {
  /** Each would bring 60 MB or more if it were sent as it stands, or as far as the row cap. */
  List<String> LARGE_READS =
      List.of(
          "LRANGE q 0 900",
          "LRANGE q 0 -1",
          "LRANGE q -900 -1",
          "LRANGE uneven 0 900",
          "LRANGE uneven 100 130",
          "XRANGE x - + COUNT 900",
          "XRANGE x - + COUNT 1 COUNT 900",
          "XREVRANGE x + -",
          "XREAD STREAMS x 0",
          "XREAD COUNT 0 STREAMS x x 0 0",
          "XINFO STREAM x FULL COUNT 0",
          "HSCAN h 0 COUNT 900",
          "HGETALL h",
          "HVALS h",
          "HRANDFIELD h 900 WITHVALUES",
          "HRANDFIELD pair -900 WITHVALUES",
          "HMGET h " + numbers(200),
          "HMGET pair" + " a".repeat(900),
          "MGET" + " s".repeat(900),
          "SMEMBERS set",
          "SSCAN set 0 COUNT 900",
          "SRANDMEMBER set 900",
          "SUNION set",
          "SINTER set set",
          "SDIFF set none",
          "ZRANGE z 0 900",
          "ZRANGE z -inf +inf BYSCORE",
          "ZRANGEBYSCORE z -inf +inf LIMIT 0 1 LIMIT 0 -1",
          "ZSCAN z 0 COUNT 900",
          "ZRANDMEMBER z -900",
          "ZUNION 1 z",
          "GEOSEARCH z FROMLONLAT 13 52 BYRADIUS 900 km",
          "GEORADIUS_RO z 13 52 900 km ASC COUNT 900",
          "SORT_RO q ALPHA",
          "SORT_RO ones GET s*",
          "SORT_RO single ALPHA" + " GET #".repeat(900),
          "DUMP q",
          "GETRANGE blob 0 -1",
          "GET blob",
          "HGET wide f");

  private static String numbers(int count) {
    return IntStream.rangeClosed(1, count)
        .mapToObj(String::valueOf)
        .collect(Collectors.joining(" "));
  }

  private static String figure(Admin admin, String name) {
    return admin.run("INFO").toString().replaceFirst("(?s).*\\n" + name + ":(\\d+).*", "$1");
  }

  @Test
  default void nearMaxmemoryNoReadEvictsAKeyOrFailsAWriteWhateverTheAccountMayMeasure() {
    Needs.version(database().url(), "Redis 7.0", "CONFIG SET of several names");

    try (LocalServer server = new LocalServer(database().name());
        Admin admin = new Admin(server.url())) {
      String large = "string.rep('x', 300000) .. i";
      admin.repeat(1000, "redis.call('RPUSH', 'q', " + large + ") redis.call('RPUSH', 'ones', 1)");
      admin.repeat(
          200,
          "local v = "
              + large
              + " redis.call('XADD', 'x', '*', 'f', v) redis.call('HSET', 'h', i, v) redis.call('SADD', 'set', v) redis.call('GEOADD', 'z', 13, 52, v) redis.call('HSET', 'doc:' .. i, 'body', v)");
      admin.repeat(
          30_000,
          "redis.call('RPUSH', 'uneven', i > 110 and i <= 130 and string.rep('x', 3000000) or i)");
      admin.repeat(
          1,
          "local v = "
              + large
              + " redis.call('HSET', 'pair', 'a', v) redis.call('MSET', 's', v, 's1', v) redis.call('RPUSH', 'single', v) redis.call('HSET', 'wide', 'f', string.rep('x', 60000000))");
      admin.repeat(20_000, "redis.call('SET', 'cached:' .. i, i, 'EX', 6000)");
      admin.script("SETRANGE blob 60000000 x");
      List<String> urls =
          List.of(
              server.url(),
              account(server, "plain", "~* +@read"),
              account(server, "blind", Rights.READER_RULES + " -memory"),
              account(server, "bare", "~* +@read -memory"));
      admin.run(
          "CONFIG",
          "SET",
          "maxmemory-policy",
          "volatile-lru",
          "maxmemory",
          Long.parseLong(figure(admin, "used_memory")) + (16 << 20));

      List<Request> requests =
          new ArrayList<>(LARGE_READS.stream().map(RedisDatabase::command).toList());
      for (String table : List.of("q", "uneven", "x", "h", "set", "z", "blob", "doc:*")) {
        requests.add(Request.of("sample_table", "table", table, "limit", 900));
      }
      for (String url : urls) {
        try (McpClient client = inProcess(url)) {
          for (Request request : requests) {
            Answer answer = client.call(request);
            String what = Texts.brief(url + " " + request, 150);
            assertThat(answer.isError() ? answer.text() : answer.status())
                .as(what)
                .containsPattern(
                    "narrowed to spare|too large.*\\. (Read it in parts|Name up to)|larger than 24 MB(?s).*HSTRLEN|only the start|cut or left out");
            assertThat(admin.run("SET", "written", "by the application")).isEqualTo("OK");
            assertThat(figure(admin, "evicted_keys")).as(what).isEqualTo("0");
          }
          assertThat(client.call("describe_table", "tables", "doc:*").ok())
              .contains("  body string");
          assertThat(client.call("describe_table", "tables", List.of("h", "x")).ok())
              .contains("  f string");
          assertThat(figure(admin, "evicted_keys")).as(url).isEqualTo("0");
          assertThat(client.call(command("LRANGE uneven 0 49")).ok())
              .contains("50 rows")
              .doesNotContain("narrowed");
          assertThat(client.call(command("HKEYS h")).body().lines()).hasSizeGreaterThan(90);
        }
      }

      // The same read does evict when nothing bounds it.
      try (Admin careless = new Admin(server.url())) {
        careless.send("LRANGE", "q", 0, 200);
        Awaitility.await().until(() -> !figure(admin, "evicted_keys").equals("0"));
      }
    }
  }

  @Test
  default void theAdviceOfANarrowedRangeLeadsThroughEveryElement() {
    try (Admin admin = new Admin(database().fresh(10))) {
      admin.repeat(120, "redis.call('RPUSH', 'q', i .. ' ' .. string.rep('x', 300000))");
    }
    List<String> read = new ArrayList<>();
    Answer page = scratch("LRANGE q 0 -1");
    assertThat(page.status()).contains("narrowed", "move the start on by the rows shown");
    while (!page.body().isEmpty()) {
      page.body().lines().forEach(line -> read.add(line.substring(1, line.indexOf(' '))));
      page = scratch("LRANGE q", read.size(), -1);
    }
    assertThat(String.join(" ", read)).isEqualTo(numbers(120));
  }

  @Test
  default void aSmallReadTakesAtMostTwoRoundTrips() {
    String url = database().fresh(10);
    try (Admin admin = new Admin(url);
        RedisDriver driver = new RedisDriver(Urls.target(url), Calls.settings())) {
      admin.repeat(
          300,
          "redis.call('HSET', 'h', i, i) redis.call('RPUSH', 'l', i) redis.call('ZADD', 'z', i, i) redis.call('XADD', 'x', '*', 'f', i) redis.call('SET', i, i)");
      for (String line :
          List.of(
              "GET 1",
              "MGET 1 2 3",
              "HGET h 1",
              "HGETALL h",
              "HSCAN h 0",
              "LRANGE l -9 -1",
              "ZRANGE z 0 -1",
              "XRANGE x - +",
              "ZRANDMEMBER z -5")) {
        List<String> words = List.of(line.split(" ", -1));
        driver.command(Calls.started(), words, new Results(1000, 40_000, "").next());
        List<String> trips = new ArrayList<>();
        driver.command(Calls.traced(trips), words, new Results(1000, 40_000, "").next());
        assertThat(trips).as(line).hasSizeBetween(1, 2);
      }
    }
  }

  @Test
  default void readsThatTheServerWouldTurnIntoChangesLeaveNone() {
    Needs.version(database().url(), "Redis 7.0", "SORT_RO");

    try (Admin admin = new Admin(database().fresh(10))) {
      admin.script("PFADD visitors a b c", "ZADD z 1 a");
      Supplier<Object> state =
          () -> List.of(admin.run("GET", "visitors"), admin.run("OBJECT", "ENCODING", "z"));
      Object before = state.get();
      assertThat(scratch("PFCOUNT visitors").body()).isEqualTo("3");
      assertThat(scratch("SORT_RO z ALPHA").error(ErrorKind.REFUSED)).contains("ZRANGE z 0 -1");
      assertThat(state.get()).isEqualTo(before);

      admin.script("PFCOUNT visitors", "SORT_RO z ALPHA");
      assertThat((List<?>) state.get()).noneMatch(((List<?>) before)::contains);
    }
  }
}
