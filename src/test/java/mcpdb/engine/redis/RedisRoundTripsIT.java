package mcpdb.engine.redis;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import mcpdb.testing.Request;
import mcpdb.testing.Waves;
import org.junit.jupiter.api.Test;

class RedisRoundTripsIT {
  @Test
  void eachCallTakesItsFewRoundTrips() throws IOException {
    String url = RedisDatabase.REDIS.fresh(10);
    try (Admin admin = new Admin(url)) {
      admin.script("HSET user:1 name Ada", "HSET user:2 name Li", "SET counter 7");
      admin.run("SET", "blank", "");
    }
    try (Waves waves = new Waves(url, bytes -> true)) {
      assertThat(waves.call(RedisDatabase.command("TYPE counter"), 1, 1).body())
          .isEqualTo("\"string\"");
      assertThat(waves.call(RedisDatabase.command("GET counter"), 1).body()).isEqualTo("\"7\"");
      assertThat(waves.call(RedisDatabase.command("GET none"), 1).body()).isEqualTo("null");
      assertThat(waves.call(RedisDatabase.command("GET blank"), 1, 1, 1).body()).isEqualTo("\"\"");
      assertThat(waves.call(RedisDatabase.command("HGETALL user:1"), 1, 1).body()).contains("Ada");
      assertThat(waves.count(Request.of("list_tables", "pattern", "user:*"))).isEqualTo(2);
      assertThat(waves.count(Request.of("search_schema", "text", "name"))).isEqualTo(3);
      assertThat(waves.count(Request.of("describe_table", "tables", "user:1"))).isEqualTo(2);
      assertThat(waves.count(Request.of("sample_table", "table", "user:1"))).isEqualTo(3);
      assertThat(waves.count(Request.of("diagnose"))).isEqualTo(3);
    }
  }

  @Test
  void aSearchThroughManyKeysTakesFewPages() throws IOException {
    String url = RedisDatabase.REDIS.fresh(10);
    try (Admin admin = new Admin(url)) {
      admin.repeat(18_000, "redis.call('SET', 'filler:' .. i, 1)");
      admin.script("SET rare:1 1", "SET rare:2 1");
    }
    try (Waves waves = new Waves(url, bytes -> bytes.contains("SCAN"))) {
      assertThat(waves.call(Request.of("list_tables", "pattern", "rare:*"), 1, 1, 1).body())
          .contains("rare:*,string,2");
    }
  }
}
