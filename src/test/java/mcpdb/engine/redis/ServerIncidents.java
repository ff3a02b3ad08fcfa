package mcpdb.engine.redis;

import java.util.stream.Stream;
import mcpdb.testing.Incidents;
import mcpdb.testing.LocalServer;
import mcpdb.testing.Urls;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestInstance;

/** Incidents on a Redis or Valkey server of their own. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ServerIncidents {
  private final Incidents.Scene fixture = new Incidents.Scene();
  private final String name;
  private LocalServer server;
  private Admin admin;
  private Incidents incidents;

  ServerIncidents(String name) {
    this.name = name;
  }

  @BeforeAll
  void start() {
    server = fixture.keep(new LocalServer(name, "--enable-protected-configs", "yes"));
    admin = fixture.keep(new Admin(server.url()));
    admin.repeat(98_000, "redis.call('HSET', 'user:' .. i, 'name', 'n' .. i)");
    admin.script(Incidents.advisedAccount(server.url()), "SLOWLOG RESET", "CONFIG RESETSTAT");
    incidents = fixture.keep(new Incidents(Urls.withLogin(server.url(), "mcp_reader", "test-pw")));
  }

  @AfterAll
  void stop() {
    fixture.close();
  }

  private Incidents.Staging until(String undo, String... commands) {
    return scene -> {
      scene.afterwards(() -> admin.script(undo, "SLOWLOG RESET", "CONFIG RESETSTAT"));
      admin.script(commands);
    };
  }

  private Incidents.Staging filled(String key, int count, String statement) {
    return scene -> {
      until("UNLINK " + key).stage(scene);
      admin.repeat(count, statement);
      admin.script("SLOWLOG RESET");
    };
  }

  @TestFactory
  Stream<DynamicTest> eachCauseIsInTheOverview() {
    return Stream.of(
        incidents.healthyUnderLoad(
            worker -> {
              try (Admin client = new Admin(server.url())) {
                for (int i = 0; i < 200; i++) {
                  client.script("SET cache:" + i + " x EX 100", "HGETALL user:" + i);
                }
              }
            }),
        incidents.incident(
            "no replica for min-replicas-to-write",
            "CRITICAL: writes fail with NOREPLICAS",
            until("CONFIG SET min-replicas-to-write 0", "CONFIG SET min-replicas-to-write 1")),
        incidents.incident(
            "one big hash among small ones",
            "WARNING: big key: the hash carts takes \\d\\d MB, with 40000 elements",
            filled("carts", 40_000, "redis.call('HSET', 'carts', i, string.rep('x', 500))")),
        incidents.incident(
            "KEYS",
            "WARNING: KEYS .* held up every client",
            scene -> {
              until(
                      "CONFIG SET slowlog-log-slower-than 10000",
                      "CONFIG SET slowlog-log-slower-than 500",
                      "KEYS none*")
                  .stage(scene);
            }),
        incidents.incident(
            "a consumer group behind",
            "WARNING: the consumer group mailers of the stream events is 47000 entries behind",
            scene -> {
              admin.script("XGROUP CREATE events mailers 0 MKSTREAM");
              filled("events", 47_000, "redis.call('XADD', 'events', '*', 'n', i)").stage(scene);
            }),
        incidents.incident(
            "a queue that nobody drains",
            "WARNING: big key: the list jobs .* 150000 elements",
            filled("jobs", 150_000, "redis.call('RPUSH', 'jobs', i)")),
        incidents.incident(
            "full memory",
            "CRITICAL: memory \\(noeviction\\)",
            until("CONFIG SET maxmemory 0", "CONFIG SET maxmemory 2mb")),
        incidents.incident(
            "a policy that can evict nothing",
            "WARNING: maxmemory-policy is volatile-lru, but no key has a TTL",
            scene -> {
              admin.repeat(200, "redis.call('DEL', 'cache:' .. (i - 1))");
              until(
                      "CONFIG SET maxmemory 0 maxmemory-policy noeviction",
                      "CONFIG SET maxmemory 2mb maxmemory-policy volatile-lru")
                  .stage(scene);
            }),
        incidents.incident(
            "a client in MONITOR",
            "WARNING: client .* runs MONITOR",
            scene -> scene.keep(new Admin(server.url())).run("MONITOR")),
        incidents.incident(
            "paused writes",
            "clients are paused|commands held up.*SET",
            scene -> {
              until("CLIENT UNPAUSE", "CLIENT PAUSE 100000 WRITE").stage(scene);
              scene.keep(new Admin(server.url())).send("SET", "k", "v");
            }),
        incidents.incident(
            "one application's connections",
            "(?s)(WARNING|CRITICAL): connections: .*by application: 40 × leaky",
            scene -> {
              for (int i = 0; i < 40; i++) {
                scene.keep(new Admin(server.url())).script("CLIENT SETNAME leaky");
              }
              until("CONFIG SET maxclients 1000", "CONFIG SET maxclients 50").stage(scene);
            }),
        incidents.incident(
            "a snapshot that cannot be written",
            "CRITICAL: saving to disk fails",
            until(
                "CONFIG SET dbfilename dump.rdb",
                "CONFIG SET dbfilename " + "x".repeat(300),
                "BGSAVE")));
  }
}
