package mcpdb.engine.redis;

import static mcpdb.engine.redis.RedisContract.account;
import static mcpdb.engine.redis.RedisDatabase.command;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mcpdb.domain.error.ErrorKind;
import mcpdb.json.Json;
import mcpdb.testing.LocalServer;
import mcpdb.testing.McpClient;
import mcpdb.testing.Needs;
import org.junit.jupiter.api.Test;

/** A real cluster of three primaries, reached through one of them. */
interface ClusterContract extends RedisContract {
  private static void stop(LocalServer node) {
    node.close();
  }

  private LocalServer node() {
    return new LocalServer(
        database().name(), "--cluster-enabled", "yes", "--cluster-require-full-coverage", "no");
  }

  @Test
  default void aClusterIsOneDatabaseThroughAMigrationAndTheLossOfANode() {
    Needs.version(database().url(), "Redis 7.0", "CLUSTER ADDSLOTSRANGE");

    try (LocalServer first = node();
        LocalServer second = node();
        LocalServer third = node()) {
      List<String> urls = List.of(first.url(), second.url(), third.url());
      for (int i = 0; i < 3; i++) {
        Admin.once(
            urls.get(i), "CLUSTER", "ADDSLOTSRANGE", i * 5462, Math.min(16_383, i * 5462 + 5461));
        Admin.once(urls.get(i), "CLUSTER", "SET-CONFIG-EPOCH", i + 1);
      }
      Admin.once(first.url(), "CLUSTER", "MEET", "127.0.0.1", second.port());
      Admin.once(first.url(), "CLUSTER", "MEET", "127.0.0.1", third.port());
      Admin.once(second.url(), "CLUSTER", "MEET", "127.0.0.1", third.port());
      await()
          .atMost(Duration.ofSeconds(60))
          .until(
              () ->
                  urls.stream()
                      .allMatch(
                          url ->
                              Admin.once(url, "CLUSTER", "INFO")
                                  .toString()
                                  .matches("(?s).*cluster_state:ok.*cluster_slots_ok:16384.*")));
      List<String> keys = IntStream.range(0, 60).mapToObj(i -> "user:" + i).toList();
      Function<String, Integer> slot =
          key -> Integer.valueOf(Admin.once(first.url(), "CLUSTER", "KEYSLOT", key).toString());
      keys.forEach(key -> Admin.once(urls.get(slot.apply(key) / 5462), "SET", key, key));
      assertThat(urls).noneMatch(url -> Admin.once(url, "DBSIZE").equals("0"));
      List<String> readers =
          Stream.of(first, second, third)
              .map(node -> account(node, "reader", Rights.READER_RULES))
              .toList();

      try (McpClient client = RedisContract.inProcess(readers.get(1))) {
        assertThat(client.call(command("MGET", keys.toArray())).body().lines().map(Json::parse))
            .containsExactlyElementsOf(keys);
        assertThat(client.call(command("EXISTS", keys.toArray())).body()).isEqualTo("60");
        assertThat(client.call(command("DBSIZE")).body()).isEqualTo("60");
        assertThat(
                RedisContract.scanAll(cursor -> client.call(command("SCAN", cursor, "COUNT", 7))))
            .containsExactlyInAnyOrderElementsOf(keys);
        assertThat(client.call("list_tables").rows().get(0)).startsWith("user:*", "string", "60");
        assertThat(client.call("list_databases").rows()).containsExactly(List.of("0", "60 keys"));
        assertThat(client.call("sample_table", "table", "user:*", "limit", 100).body().lines())
            .hasSize(60);
        assertThat(client.call(command("SUNION a b")).error(ErrorKind.QUERY_FAILED))
            .contains("hash tag");
        assertThat(client.call(command("XREAD STREAMS b 0")).body()).isEqualTo("null");
        assertThat(client.call("diagnose").ok())
            .contains("cluster state ok")
            .doesNotContain("NOT CHECKED");
        assertThat(client.call("diagnose", "topic", "storage").ok())
            .contains(":" + first.port(), ":" + second.port(), ":" + third.port());

        String moving =
            keys.stream().filter(key -> slot.apply(key) < 5462).findFirst().orElseThrow();
        Object thirdId = Admin.once(third.url(), "CLUSTER", "MYID");
        Admin.once(
            third.url(),
            "CLUSTER",
            "SETSLOT",
            slot.apply(moving),
            "IMPORTING",
            Admin.once(first.url(), "CLUSTER", "MYID"));
        Admin.once(first.url(), "CLUSTER", "SETSLOT", slot.apply(moving), "MIGRATING", thirdId);
        Admin.once(first.url(), "MIGRATE", "127.0.0.1", third.port(), moving, 0, 30_000);
        assertThat(client.call(command("GET", moving)).body()).isEqualTo(Json.write(moving));
        List.of(third, first, second)
            .forEach(
                node ->
                    Admin.once(
                        node.url(), "CLUSTER", "SETSLOT", slot.apply(moving), "NODE", thirdId));
        assertThat(client.call(command("GET", moving)).body()).isEqualTo(Json.write(moving));

        stop(second);
        assertThat(client.call(command("GET", moving)).body()).isEqualTo(Json.write(moving));
        assertThat(client.call("list_tables").status())
            .contains("node 127.0.0.1:" + second.port() + " did not answer");
        assertThat(client.call("diagnose").ok())
            .contains("CRITICAL: node 127.0.0.1:" + second.port() + " does not answer");
      }
    }
  }
}
