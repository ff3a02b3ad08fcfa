package mcpdb.engine.redis;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import mcpdb.testing.Needs;
import mcpdb.testing.Run;
import org.junit.jupiter.api.Test;

class RedisDoctorIT {
  @Test
  void aRuleForAVectorsAttributeDoesNotFail() {
    Needs.version(RedisDatabase.REDIS.url(), "Redis 8.0", "VADD");

    String url = RedisDatabase.REDIS.fresh(13);
    try (Admin admin = new Admin(url)) {
      admin.run("VADD", "vec", "VALUES", "2", "1", "0", "east", "SETATTR", "{\"email\":\"a\"}");
      Run run = Run.jar(Map.of("DB_URL", url, "DB_MASK", "vec.email"), "doctor");
      assertThat(run.status() + run.out())
          .startsWith("0")
          .contains("the attributes of vector sets were not read");
    }
  }

  @Test
  void rulesMatchGroupsAndTheKeysInThemAndAScanThatEndsEarlySaysSo() {
    String url = RedisDatabase.REDIS.fresh(13);
    try (Admin admin = new Admin(url)) {
      admin.repeat(30, "redis.call('HSET', 'user:' .. i, 'email', 'a', 'phone', 'b')");
      Run small =
          Run.jar(
              Map.of("DB_URL", url, "DB_MASK", "user:*.email", "DB_HIDE", "13.user:7,user:2?"),
              "doctor");
      assertThat(small.status() + small.out())
          .startsWith("0")
          .contains(
              "masks user:*.email (fields are from a sample",
              "hides user:7\n",
              "user:2? in DB_HIDE hides user:*\n",
              "DB_MASK=user:*.email,user:*.phone\n");
      Map<String, String> absent = Map.of("DB_URL", url, "DB_MASK", "*.ssn");
      assertThat(Run.jar(absent, "doctor").status()).isEqualTo(1);

      admin.repeat(40_000, "redis.call('SET', 'page:' .. i, 'x')");
      Run large = Run.jar(absent, "doctor");
      assertThat(large.status() + large.out())
          .startsWith("0")
          .contains("matches nothing that was seen (saw only")
          .doesNotContain("ERROR");
      admin.run("FLUSHDB");
    }
  }
}
