package mcpdb.engine.mongodb;

import static java.util.stream.Collectors.joining;
import static mcpdb.engine.mongodb.MongoTestDatabase.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.mongodb.MongoException;
import com.mongodb.client.ClientSession;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoDatabase;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mcpdb.testing.Incidents;
import mcpdb.testing.LocalServer;
import mcpdb.testing.Urls;
import org.bson.BsonDocument;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;

/** Incidents on a replica set of one member. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class MongoIncidentsIT {
  private final Incidents.Scene fixture = new Incidents.Scene();
  private String url;
  private MongoClient root;
  private MongoDatabase shop;
  private MongoDatabase admin;
  private Incidents incidents;

  @BeforeAll
  void start() {
    LocalServer server =
        fixture.keep(
            new LocalServer(
                "mongodb",
                "--replSet",
                "rs",
                "--keyFile",
                "key",
                "--setParameter",
                "shutdownTimeoutMillisForSignaledShutdown=0"));
    try (MongoClient first = MongoClients.create(server.url())) {
      run(
          first.getDatabase("admin"),
          "{replSetInitiate: {_id: 'rs', members: [{_id: 0, host: '127.0.0.1:"
              + server.port()
              + "'}]}}");
      await()
          .atMost(Duration.ofMinutes(1))
          .ignoreExceptionsInstanceOf(MongoException.class)
          .untilAsserted(
              () ->
                  run(
                      first.getDatabase("admin"),
                      "{createUser: 'root', pwd: 'test-pw', roles: ['root']}"));
    }
    url = Urls.withLogin(server.url(), "root", "test-pw") + "/shop?authSource=admin";
    root = fixture.keep(MongoClients.create(url));
    shop = root.getDatabase("shop");
    admin = root.getDatabase("admin");
    run(
        shop,
        MongoTestDatabase.fill(
            "orders",
            20_000,
            "{_id: '$n', customer: {$mod: ['$n', 2000]}, state: {$mod: ['$n', 2]}, n: '$n'}"));
    MongoTestDatabase.createAdvisedAccount(admin, Incidents.advisedAccount(url));
    incidents = fixture.keep(new Incidents(Urls.withLogin(url, "mcp_reader", "test-pw")));
  }

  @AfterAll
  void stop() {
    fixture.close();
  }

  private static Incidents.Staging until(MongoDatabase database, String undo, String... commands) {
    return scene -> {
      scene.afterwards(() -> run(database, undo));
      run(database, commands);
    };
  }

  private Incidents.Staging profiled(String command) {
    return scene -> {
      until(shop, "{profile: 0, slowms: 100}", "{profile: 1, slowms: -1}").stage(scene);
      run(shop, command, command, command, command);
    };
  }

  /** Starts a command that hangs until the incident ends. */
  private void startBlocked(Incidents.Scene scene, String command) {
    scene.inBackground(() -> shop.runCommand(BsonDocument.parse(command)));
  }

  @TestFactory
  @Order(1)
  Stream<DynamicTest> eachCauseIsInTheOverview() {
    return Stream.of(
        incidents.healthyUnderLoad(
            worker ->
                run(
                    shop,
                    "{find: 'orders', filter: {_id: 7}}",
                    "{update: 'orders', updates: [{q: {_id: "
                        + worker
                        + "}, u: {$inc: {n: 1}}}], writeConcern: {w: 1}}")),
        incidents.incident(
            "a frequent collection scan",
            "(?s)WARNING: collection scan \\(COLLSCAN\\) of shop.orders: 80000 documents.*query_id=\\w+",
            profiled("{find: 'orders', filter: {customer: 7}}")),
        incidents.incident(
            "an index that narrows little",
            "WARNING: a statement reads far more.* 40000 rows read",
            scene -> {
              until(
                      shop,
                      "{dropIndexes: 'orders', index: 'by_state'}",
                      "{createIndexes: 'orders', indexes: [{key: {state: 1}, name: 'by_state'}]}")
                  .stage(scene);
              profiled("{find: 'orders', filter: {state: 1, n: -1}}").stage(scene);
            }),
        incidents.incident(
            "a forgotten fsyncLock",
            "CRITICAL: fsyncLock is held",
            until(admin, "{fsyncUnlock: 1}", "{fsync: 1, lock: true}")),
        incidents.incident(
            "a write behind an open transaction",
            "CRITICAL: 1 session waits for locks\nroot blocker .*idle in transaction",
            scene -> {
              ClientSession session = scene.keep(root.startSession());
              session.startTransaction();
              shop.runCommand(
                  session,
                  BsonDocument.parse(
                      "{update: 'orders', updates: [{q: {_id: 9}, u: {$inc: {n: 1}}}]}"));
              startBlocked(
                  scene, "{update: 'orders', updates: [{q: {_id: 9}, u: {$inc: {n: 1}}}]}");
            }),
        incidents.incident(
            "leaked cursors",
            "WARNING: 60 cursors are open with noCursorTimeout",
            scene -> {
              for (int i = 0; i < 60; i++) {
                scene.keep(
                    shop.getCollection("orders")
                        .find()
                        .batchSize(1)
                        .noCursorTimeout(true)
                        .cursor());
              }
            }),
        incidents.incident(
            "very large documents",
            "WARNING: the documents of feeds take 3 MB",
            scene -> {
              until(shop, "{drop: 'feeds'}").stage(scene);
              shop.getCollection("feeds", BsonDocument.class)
                  .insertOne(Documents.doc("text", "x".repeat(3 << 20)));
            }),
        incidents.incident(
            "too many indexes",
            "WARNING: wide has 41 indexes",
            until(
                shop,
                "{drop: 'wide'}",
                IntStream.range(0, 40)
                    .mapToObj(i -> "{key: {f" + i + ": 1}, name: 'f" + i + "'}")
                    .collect(joining(",", "{createIndexes: 'wide', indexes: [", "]}")))),
        incidents.incident(
            "notablescan",
            "CRITICAL: notablescan is on",
            until(
                admin,
                "{setParameter: 1, notablescan: false}",
                "{setParameter: 1, notablescan: true}")),
        incidents.incident(
            "no expiry",
            "WARNING: ttlMonitorEnabled is off",
            until(
                admin,
                "{setParameter: 1, ttlMonitorEnabled: true}",
                "{setParameter: 1, ttlMonitorEnabled: false}")),
        incidents.incident(
            "the profiler on everything",
            "the profiler is at level 2",
            until(shop, "{profile: 0}", "{profile: 2}")));
  }

  @Test
  @Order(2)
  void noAdvisedDropChangesAPlan() {
    run(
        shop,
        "{createIndexes: 'orders', indexes: [{key: {customer: 1}, name: 'short'}, {key: {customer: 1, n: 1}, name: 'long'}, {key: {spare: 1}, name: 'idle'}, {key: {n: 1}, name: 'plain'}, {key: {n: 1}, name: 'folded', collation: {locale: 'en', strength: 2}}]}");
    List<String> workload =
        List.of(
            "{find: 'orders', filter: {customer: 7}, hint: 'short'}",
            "{find: 'orders', filter: {customer: 7}, sort: {n: 1}}",
            "{find: 'orders', filter: {n: 'a'}}",
            "{find: 'orders', filter: {n: 'a'}, collation: {locale: 'en', strength: 2}}");
    Supplier<List<Object>> plans =
        () ->
            workload.stream()
                .map(
                    find ->
                        shop.runCommand(
                                BsonDocument.parse(
                                    "{explain: " + find + ", verbosity: 'queryPlanner'}"))
                            .getEmbedded(List.of("queryPlanner", "winningPlan"), Object.class))
                .toList();
    run(shop, workload.toArray(String[]::new));
    List<Object> before = plans.get();
    List<String> drops =
        Pattern.compile("db\\.orders\\.dropIndex\\(\"(\\w+)")
            .matcher(incidents.diagnose("topic", "indexes"))
            .results()
            .map(drop -> drop.group(1))
            .toList();
    drops.forEach(shop.getCollection("orders")::dropIndex);
    assertThat(drops).contains("idle");
    assertThat(plans.get()).isEqualTo(before);
  }

  private void openTransaction(Incidents.Scene scene) {
    ClientSession session = scene.keep(root.startSession());
    session.startTransaction();
    shop.runCommand(
        session,
        BsonDocument.parse("{update: 'orders', updates: [{q: {_id: 1}, u: {$set: {seen: 1}}}]}"));
  }

  @Test
  @Order(4)
  void adviceComesDespiteABlockedCheck() {
    try (Incidents.Scene scene = new Incidents.Scene()) {
      openTransaction(scene);
      startBlocked(scene, "{createIndexes: 'orders', indexes: [{key: {late: 1}, name: 'late'}]}");
      incidents.awaitInOverview("root blocker(?s).*createIndexes");
      assertThat(incidents.diagnose())
          .contains("root blocker", "checked members")
          .doesNotContain("stopped at the limit");
    }
  }

  @Test
  @Order(3)
  void adviceSparesAWriteThatOnlyWaits() {
    try (Incidents.Scene scene = new Incidents.Scene()) {
      openTransaction(scene);
      startBlocked(
          scene,
          "{update: 'orders', updates: [{q: {$expr: {$eq: [{$add: ['$_id', 0]}, 1]}}, u: {$set: {seen: 2}}}]}");
      incidents.awaitInOverview("waits .* for a document in shop.orders");
      assertThat(incidents.diagnose("topic", "activity"))
          .contains("blocked by")
          .doesNotContain("collection scan", "killOp");
    }
    await()
        .atMost(Duration.ofMinutes(1))
        .untilAsserted(
            () ->
                assertThat(incidents.diagnose("topic", "slow_queries"))
                    .containsPattern("in all waiting for locks.*\\$expr"));
  }

  @Test
  @Order(3)
  void adviceOnFsyncLockIsToReleaseIt() throws Exception {
    try (Incidents.Scene scene = new Incidents.Scene()) {
      until(admin, "{fsyncUnlock: 1}", "{fsync: 1, lock: true}").stage(scene);
      startBlocked(scene, "{update: 'orders', updates: [{q: {_id: 2}, u: {$set: {seen: 1}}}]}");
      incidents.awaitInOverview("release the lock, or end it:\ndb.fsyncUnlock");
      assertThat(incidents.diagnose("topic", "locks")).doesNotContain("commit or roll back");
    }
  }
}
