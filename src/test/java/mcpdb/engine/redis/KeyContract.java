package mcpdb.engine.redis;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import mcpdb.domain.error.ErrorKind;
import mcpdb.json.Json;
import mcpdb.testing.Answer;
import mcpdb.testing.Needs;
import mcpdb.testing.Request;
import org.junit.jupiter.api.Test;

/** Browsing keys. */
interface KeyContract extends RedisContract {
  private Answer browse(String tool, Object... arguments) {
    return client().call(Request.of(tool, arguments).with("database", "10"));
  }

  @Test
  default void keysAreGroupedAndAGroupIsSearchedDescribedAndProfiledByItsFields() {
    try (Admin admin = new Admin(database().fresh(10))) {
      admin.repeat(
          40,
          "redis.call('HSET', 'user:' .. i, 'name', 'Ada', 'age', i) redis.call('RPUSH', 'user:' .. i .. ':cart', 'tea') redis.call('SET', 'session_' .. i, 'abc', 'EX', 6000)");
      admin.repeat(10, "redis.call('HSET', 'user:' .. i, 'email', 'a@example.com')");
    }
    assertThat(browse("list_tables").rows())
        .map(row -> row.subList(0, 3))
        .containsExactly(
            List.of("session_*", "string", "40"),
            List.of("user:*", "hash", "40"),
            List.of("user:*:cart", "list", "40"));
    assertThat(browse("list_tables", "pattern", "USER*CART").rows())
        .map(row -> row.get(0))
        .containsExactly("user:*:cart");
    assertThat(browse("search_schema", "text", "email").rows().get(0))
        .startsWith("user:*", "email");
    assertThat(browse("describe_table", "tables", "user:*").ok())
        .contains("hash user:* (~40 rows)", "  age number\n", "  email string in 25%", "ttl: none");
    assertThat(browse("describe_table", "tables", "session_7").ok())
        .containsPattern("string session_7 .*\nttl: \\d+ min\nlength: 3 bytes\nmemory: \\d+ B");
    assertThat(browse("sample_table", "table", "user:*", "profile", true).ok())
        .contains("value.age,", "from all 40 rows");
    assertThat(browse("list_databases").rows()).contains(List.of("10", "120 keys"));
    assertThat(client().call("use_database", "database", "99999").error(ErrorKind.CANNOT_CONNECT))
        .contains("does not exist", "out of range");
    assertThat(
            client().call("use_database", "database", "1 FLUSHALL").error(ErrorKind.CANNOT_CONNECT))
        .contains("is a number");
  }

  @Test
  default void everyNameThatIsPrintedCanBeDescribedAndSampled() {
    List<Object> keys =
        List.of(
            "",
            " padded ",
            "a.b",
            "a.b.c",
            "\"quoted\"",
            "[1]",
            "two\nlines",
            "用户:表",
            "odd:*",
            "odd:1",
            "odd:2",
            "a*b",
            "q?[x]\\:1",
            "q?[x]\\:2",
            "Case",
            "case",
            "bytes(0x41)",
            new byte[] {0, -1},
            new byte[] {'b', ':', -1},
            new byte[] {'b', ':', -2, ':', 1});
    try (Admin admin = new Admin(database().fresh(10))) {
      IntStream.range(0, keys.size()).forEach(i -> admin.run("SET", keys.get(i), "v" + i));
    }
    List<String> scanned =
        scratch("SCAN 0").body().lines().map(line -> Json.text(Json.parse(line))).toList();
    assertThat(scanned.stream().map(name -> browse("sample_table", "table", name).body()))
        .containsExactlyInAnyOrderElementsOf(
            IntStream.range(0, keys.size()).mapToObj(i -> "\"v" + i + "\"").toList());
    List<List<String>> listed = browse("list_tables").rows();
    assertThat(listed.stream().mapToInt(row -> Integer.parseInt(row.get(2))).sum())
        .isEqualTo(keys.size());
    for (List<String> row : listed) {
      assertThat(browse("describe_table", "tables", List.of(row.get(0))).ok())
          .startsWith("string " + row.get(0) + " (~" + row.get(2) + " row");
      assertThat(browse("sample_table", "table", row.get(0), "limit", keys.size()).body().lines())
          .hasSize(Integer.parseInt(row.get(2)));
    }
  }

  @Test
  default void everyTypeIsSampledAndALargeValueOnlyInPart() {
    try (Admin admin = new Admin(database().fresh(10))) {
      admin.script("SADD set m", "ZADD z 1.5 m", "XADD x 1-1 f v");
      admin.run("SET", "s", "户".repeat(100_000));
    }
    assertThat(browse("sample_table", "table", "set").body()).isEqualTo("\"m\"");
    assertThat(browse("sample_table", "table", "z").body())
        .isEqualTo("{\"member\":\"m\",\"score\":\"1.5\"}");
    assertThat(browse("sample_table", "table", "x").body())
        .isEqualTo("{\"id\":\"1-1\",\"fields\":{\"f\":\"v\"}}");
    assertThat(browse("sample_table", "table", "s").ok())
        .startsWith("\"户户")
        .contains("only the start of 300000 bytes");
    for (String large : List.of("big", "heavy")) {
      assertThat(client().call("sample_table", "table", large).status())
          .contains("more rows exist");
    }
  }

  @Test
  default void lookingAtAKeyDoesNotSaveItFromEviction() {
    Needs.version(database().url(), "Redis 7.2", "CLIENT NO-TOUCH");

    try (Admin admin = new Admin(database().fresh(10))) {
      admin.script("SET model v");
      admin.repeat(
          1, "redis.call('RESTORE', 'cold', 0, redis.call('DUMP', 'model'), 'IDLETIME', 5000)");
      assertThat(browse("sample_table", "table", "cold").body())
          .isEqualTo(scratch("GET cold").body());
      assertThat(Long.parseLong(admin.run("OBJECT", "IDLETIME", "cold").toString()))
          .isGreaterThan(4000);
    }
  }

  @Test
  default void aMillionKeysAreListedFromAPartThatSaysSo() {
    try (Admin admin = new Admin(database().fresh(10))) {
      admin.repeat(
          1000,
          "local t = {} for j = 1, 1000 do t[2 * j - 1] = 'item:' .. (i * 1000 + j) t[2 * j] = '1' end redis.call('MSET', unpack(t))");
      Answer listed = browse("list_tables");
      assertThat(listed.rows())
          .singleElement()
          .satisfies(row -> assertThat(row).startsWith("item:*", "string", "1000000"));
      assertThat(listed.status()).contains("saw only", "estimates");
      assertThat(browse("list_tables", "pattern", "item:777777").rows()).hasSize(1);
      assertThat(browse("diagnose", "topic", "storage").ok()).contains("of a sample");
      admin.script("FLUSHDB ASYNC");
    }
  }
}
