package mcpdb.engine.mongodb;

import static mcpdb.engine.mongodb.MongoTestDatabase.find;
import static mcpdb.engine.mongodb.MongoTestDatabase.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.mongodb.MongoException;
import com.mongodb.WriteConcern;
import com.mongodb.client.ClientSession;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoDatabase;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import mcpdb.domain.call.Threads;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.domain.target.Route;
import mcpdb.testing.Answer;
import mcpdb.testing.Calls;
import mcpdb.testing.LocalServer;
import mcpdb.testing.McpClient;
import mcpdb.testing.Needs;
import mcpdb.testing.Request;
import mcpdb.testing.TestAuthority;
import mcpdb.testing.Urls;
import org.bson.BsonDocument;
import org.junit.jupiter.api.Test;

/** Servers of their own: with TLS, as a replica set, and sharded. */
class MongoDeploymentIT {
  private static final Duration PATIENCE = Duration.ofSeconds(90);
  private static final Request READ = find("people", "{_id: 1}");

  @Test
  void tlsIsVerifiedAlsoBehindAnSrvRecordAndARestartIsSurvived() throws IOException {
    TestAuthority authority = TestAuthority.get();
    try (LocalServer server =
            new LocalServer(
                "mongodb",
                "--tlsMode",
                "requireTLS",
                "--tlsCertificateKeyFile",
                authority.certificateAndKey().toString(),
                "--tlsCAFile",
                authority.authority().toString(),
                "--tlsAllowConnectionsWithoutCertificates");
        McpClient client =
            McpClient.start(
                McpClient.Mode.IN_PROCESS,
                Map.of(
                    "DB_CONNECT_TIMEOUT_MS",
                    "600000",
                    "DB_URL",
                    "mongodb://localhost:"
                        + server.port()
                        + "/?tls=true&tlsCAFile="
                        + authority.authority(),
                    "DB_URL_PLAIN",
                    server.url(),
                    "DB_URL_UNTRUSTED",
                    server.url() + "/?ssl=true"))) {
      authority.assertVerifiedAt(server.url() + "/admin");
      assertThat(
              client.call("use_connection", "connection", "plain").error(ErrorKind.CANNOT_CONNECT))
          .contains("sslmode=require");
      assertThat(
              client
                  .call("use_connection", "connection", "untrusted")
                  .error(ErrorKind.CANNOT_CONNECT))
          .contains("TLS");

      // These stand in for DNS, so nothing leaves loopback.
      Deployment.Names names =
          new Deployment.Names(
              (name, type) ->
                  name.equals("_mongodb._tcp.cluster.db.test")
                      ? List.of("0 0 " + server.port() + " node.db.test.")
                      : List.of(),
              host -> List.of(InetAddress.getLoopbackAddress()));
      String options =
          "/?retryWrites=true&w=majority&appName=Cluster0&tlsCAFile=" + authority.authority();
      assertThat(
              version(
                  "mongodb+srv://cluster.db.test" + options + "&tlsAllowInvalidHostnames=true",
                  names))
          .startsWith("MongoDB ");
      assertThatThrownBy(() -> version("mongodb+srv://cluster.db.test" + options, names))
          .hasMessageContaining("TLS");
      assertThatThrownBy(() -> version("mongodb+srv://other.db.test" + options, names))
          .hasMessageContaining("no usable SRV record");

      Route route =
          endpoint ->
              Optional.of(new InetSocketAddress(InetAddress.getLoopbackAddress(), server.port()));
      assertThat(version("mongodb://localhost:1" + options, route)).startsWith("MongoDB ");
      assertThatThrownBy(() -> version("mongodb://other.db.test:1" + options, route))
          .hasMessageContaining("TLS");

      client.call("list_databases").ok();
      server.restart();
      assertThat(client.call("list_databases", "include_system", true).ok()).contains("admin");
    }
  }

  private static String version(String url, Deployment.Names names) {
    try (MongoDriver driver =
        new MongoDriver(Urls.target(url), Calls.settings(), new Logins(), names)) {
      return driver.version(Calls.started());
    }
  }

  private static String version(String url, Route route) {
    ConnectionTarget direct = Urls.target(url);
    try (MongoDriver driver =
        MongoTestDatabase.driver(MongoTestDatabase.with(direct, route, direct.credential()))) {
      return driver.version(Calls.started());
    }
  }

  private static LocalServer member(String role) {
    return new LocalServer(
        "mongodb",
        role,
        "--replSet",
        "rs",
        "--oplogSize",
        "16",
        "--setParameter",
        "shutdownTimeoutMillisForSignaledShutdown=0",
        "--setParameter",
        "transactionLifetimeLimitSeconds=600");
  }

  @Test
  void aReplicaSetIsDiscoveredDiagnosedAndReadThroughAnElection() {
    try (LocalServer first = member("--noauth");
        LocalServer second = member("--noauth")) {
      String a = "127.0.0.1:" + first.port();
      String b = "127.0.0.1:" + second.port();
      try (MongoClient direct = MongoClients.create(first.url())) {
        run(
            direct.getDatabase("admin"),
            "{replSetInitiate: {_id: 'rs', members: [{_id: 0, host: '"
                + a
                + "'}, {_id: 1, host: '"
                + b
                + "'}], settings: {heartbeatIntervalMillis: 200}}}");
        await()
            .atMost(PATIENCE)
            .ignoreExceptionsInstanceOf(MongoException.class)
            .untilAsserted(() -> run(direct.getDatabase("admin"), "{replSetStepUp: 1}"));
      }
      String url = "mongodb://" + b + "/shop?replicaSet=rs";
      try (MongoClient admin = MongoClients.create(url);
          McpClient client =
              McpClient.start(
                  McpClient.Mode.IN_PROCESS,
                  Map.of(
                      "DB_CONNECT_TIMEOUT_MS",
                      "600000",
                      "DB_URL",
                      url,
                      "DB_URL_SECONDARY",
                      url + "&readPreference=secondary",
                      "DB_URL_MISNAMED",
                      url + "x"))) {
        MongoDatabase shop = admin.getDatabase("shop");
        shop.getCollection("people", BsonDocument.class)
            .withWriteConcern(WriteConcern.W2)
            .insertOne(Documents.doc("_id", 1, "name", "Ada"));
        Request host =
            MongoTestDatabase.aggregate("people", "[{$collStats: {}}, {$project: {host: 1}}]");
        assertThat(client.call(host).ok()).contains(":" + first.port());
        assertThat(client.call(host.with("connection", "secondary")).ok())
            .contains(":" + second.port());
        assertThat(client.call(READ.with("connection", "misnamed")).error(ErrorKind.CANNOT_CONNECT))
            .contains("Check replicaSet");
        await()
            .atMost(PATIENCE)
            .untilAsserted(
                () ->
                    assertThat(client.call("diagnose").ok())
                        .contains("secondary " + b + " lags by"));

        assertATransactionIsNamedAsRootBlocker(admin, client);
        assertKeysAndTheOplogShowNoCredential(admin, client);

        await()
            .atMost(PATIENCE)
            .ignoreExceptionsInstanceOf(MongoException.class)
            .untilAsserted(() -> run(admin.getDatabase("admin"), "{replSetStepDown: 120}"));
        assertThat(client.call(READ).ok()).contains("Ada");
        assertThat(client.call(host).ok()).contains(":" + second.port());
      }
    }
  }

  private static void assertKeysAndTheOplogShowNoCredential(MongoClient admin, McpClient client) {
    run(
        admin.getDatabase("admin"),
        "{createUser: 'ada', pwd: 'first-one', roles: []}",
        "{updateUser: 'ada', pwd: 'second-one'}");
    Request oplog =
        find("oplog.rs", "{ns: /^admin.system.(users|keys)/}")
            .with("sort", "{$natural: -1}")
            .with("database", "local");
    assertThat(client.call(oplog).body())
        .contains("\"user\":\"ada\"", "\"op\":\"u\"", "\"key\":\"***\"")
        .doesNotContain("storedKey", "\"key\":{\"$binary");
    assertThat(client.call(find("system.keys", "").with("database", "admin")).body())
        .contains("\"key\":\"***\"", "HMAC");
  }

  @Test
  void aShardedCollectionIsReadExplainedAndCancelledThroughARouter() {
    Needs.version(
        MongoTestDatabase.INSTANCE.create("{create: 'c'}"),
        "MongoDB 8.0",
        "A config server that is also a shard");

    try (LocalServer shard = member("--configsvr");
        MongoClient direct = MongoClients.create(shard.url())) {
      String address = "127.0.0.1:" + shard.port();
      run(
          direct.getDatabase("admin"),
          "{replSetInitiate: {_id: 'rs', configsvr: true, members: [{_id: 0, host: '"
              + address
              + "'}]}}");
      try (LocalServer router = new LocalServer("mongodb-router", "--configdb", "rs/" + address);
          MongoClient admin = MongoClients.create(router.url());
          McpClient client =
              McpClient.start(
                  McpClient.Mode.IN_PROCESS,
                  Map.of("DB_URL", router.url() + "/shop", "DB_QUERY_TIMEOUT_MS", "600000"))) {
        run(
            admin.getDatabase("admin"),
            "{transitionFromDedicatedConfigServer: 1}",
            "{shardCollection: 'shop.orders', key: {_id: 1}}");
        admin
            .getDatabase("shop")
            .getCollection("orders", BsonDocument.class)
            .insertMany(
                IntStream.range(0, 6000)
                    .mapToObj(n -> Documents.doc("_id", n, "customer", n))
                    .toList());
        run(admin.getDatabase("shop"), "{create: 'people'}");
        assertThat(client.call("list_tables").ok())
            .contains("orders,collection,6000", "people,collection,0");
        assertThat(client.call("search_schema", "text", "customer").cell()).isEqualTo("orders");
        for (String query : List.of("{customer: 7}", "[{$match: {customer: 7}}, {$count: 'n'}]")) {
          for (boolean analyze : List.of(false, true)) {
            assertThat(
                    client
                        .call(
                            "explain_query", "table", "orders", "query", query, "analyze", analyze)
                        .ok())
                .contains("shard config", "db.orders.createIndex({\"customer\":1})");
          }
        }
        assertThat(client.call("diagnose").ok()).doesNotContain("NOT CHECKED");

        long id =
            client.send(
                find(
                    "orders",
                    "{$expr: {$lt: [{$reduce: {input: {$range: ['$_id', 500000]}, initialValue: 0, in: {$add: ['$$value', 1]}}}, 0]}}"));
        await()
            .atMost(PATIENCE)
            .untilAsserted(
                () ->
                    assertThat(client.call("diagnose", "topic", "activity").ok())
                        .contains("(COLLSCAN) of shop.orders"));
        client.cancel(id);
        await()
            .atMost(PATIENCE)
            .untilAsserted(
                () ->
                    assertThat(client.call("diagnose", "topic", "activity").ok())
                        .doesNotContain("$reduce"));
      }
    }
  }

  private static void assertATransactionIsNamedAsRootBlocker(MongoClient admin, McpClient client) {
    MongoDatabase shop = admin.getDatabase("shop");
    CompletableFuture<Void> change;
    try (ClientSession session = admin.startSession()) {
      session.startTransaction();
      shop.getCollection("people", BsonDocument.class).insertOne(session, Documents.doc("_id", 2));
      change =
          CompletableFuture.runAsync(
              () -> run(shop, "{collMod: 'people', validator: {}}"), Threads.WORKERS);
      String id = session.getServerSession().getIdentifier().getBinary("id").asUuid().toString();
      await()
          .atMost(PATIENCE)
          .untilAsserted(
              () -> {
                Answer answer = client.call("diagnose", "topic", "locks");
                assertThat(answer.ok())
                    .contains(
                        "root blocker " + id + ", idle in transaction", "collMod", "killSessions");
                assertThat(answer.bytes()).isLessThan(2000);
              });
    }
    change.join();
  }
}
