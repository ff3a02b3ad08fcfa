package mcpdb.engine.mongodb;

import static mcpdb.engine.mongodb.MongoTestDatabase.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.mongodb.MongoException;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoDatabase;
import java.time.Duration;
import java.util.Map;
import java.util.function.Function;
import mcpdb.testing.Incidents;
import mcpdb.testing.LocalServer;
import mcpdb.testing.McpClient;
import mcpdb.testing.Run;
import mcpdb.testing.Urls;
import org.bson.Document;
import org.junit.jupiter.api.Test;

class MongoOplogIT {
  @Test
  void clusterMonitorIsReportedForTheKeysInTheOplogAndTheAdvisedRoleDiagnosesWithoutThem() {
    try (LocalServer server =
        new LocalServer(
            "mongodb",
            "--replSet",
            "rs",
            "--oplogSize",
            "16",
            "--keyFile",
            "key",
            "--setParameter",
            "shutdownTimeoutMillisForSignaledShutdown=0")) {
      try (MongoClient first = MongoClients.create(server.url())) {
        MongoDatabase admin = first.getDatabase("admin");
        run(
            admin,
            "{replSetInitiate: {_id: 'rs', members: [{_id: 0, host: '127.0.0.1:"
                + server.port()
                + "'}]}}");
        await()
            .atMost(Duration.ofMinutes(1))
            .ignoreExceptionsInstanceOf(MongoException.class)
            .untilAsserted(
                () -> run(admin, "{createUser: 'root', pwd: 'test-pw', roles: ['root']}"));
      }
      Function<String, String> as =
          user -> Urls.withLogin(server.url(), user, "test-pw") + "/shop?authSource=admin";
      try (MongoClient root = MongoClients.create(as.apply("root"))) {
        run(
            root.getDatabase("shop"),
            "{insert: 'people', documents: [{name: 'Ada'}]}",
            "{profile: 2}");
        MongoDatabase admin = root.getDatabase("admin");
        MongoTestDatabase.createAdvisedAccount(admin, Incidents.advisedAccount(as.apply("root")));
        run(
            admin,
            "{createUser: 'monitor', pwd: 'test-pw', roles: [{role: 'read', db: 'shop'}, 'clusterMonitor']}");
      }
      assertThat(accountInOplog(as.apply("monitor"))).contains("storedKey");
      Run monitor = doctor(as.apply("monitor"));
      assertThat(monitor.status() + monitor.out())
          .startsWith("3")
          .contains("can read credentials: local.oplog.rs\n");

      assertThatThrownBy(() -> accountInOplog(as.apply("mcp_reader")))
          .hasMessageContaining("not authorized");
      assertThat(doctor(as.apply("mcp_reader")).status()).isZero();
      try (McpClient client =
          McpClient.start(McpClient.Mode.IN_PROCESS, Map.of("DB_URL", as.apply("mcp_reader")))) {
        assertThat(client.call("diagnose").ok()).doesNotContain("NOT CHECKED");
      }
    }
  }

  private static Run doctor(String url) {
    return Run.jar(Map.of("DB_URL", url), "doctor", "--strict");
  }

  private static String accountInOplog(String url) {
    try (MongoClient client = MongoClients.create(url)) {
      return String.valueOf(
          client
              .getDatabase("local")
              .getCollection("oplog.rs")
              .find(new Document("ns", "admin.system.users"))
              .first());
    }
  }
}
