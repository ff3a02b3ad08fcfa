package mcpdb.connection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import mcpdb.contract.EveryEngine;
import mcpdb.contract.TestDatabase;
import mcpdb.domain.error.ErrorKind;
import mcpdb.engine.clickhouse.ClickhouseDatabase;
import mcpdb.engine.postgres.PostgresDatabase;
import mcpdb.json.Json;
import mcpdb.testing.LocalServer;
import mcpdb.testing.McpClient;
import mcpdb.testing.Urls;
import org.bson.Document;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** {@code DB_SSH}, through a real sshd. */
class SshTunnelIT {
  @TempDir static Path folder;
  private static Bastion bastion;
  private static Certificates certificates;

  @BeforeAll
  static void start() throws IOException {
    bastion = new Bastion(folder);
    certificates = Certificates.in(folder);
  }

  @AfterAll
  static void stop() {
    if (bastion != null) {
      bastion.close();
    }
  }

  /**
   * The search servers are slow to start and do not stay up, so their own suites run this check.
   */
  static Stream<String> networkedEngines() {
    return EveryEngine.databases().keySet().stream()
        .filter(name -> !name.matches("SQLite|Elasticsearch|OpenSearch"));
  }

  private static String postgres() {
    return Bastion.named(PostgresDatabase.INSTANCE.url(), Bastion.NAME);
  }

  private static List<ProcessHandle> tunnels(McpClient client) {
    return client.process().descendants().toList();
  }

  @ParameterizedTest
  @MethodSource("networkedEngines")
  void anEngineIsReadByANameThatOnlyTheBastionKnowsAndAKilledTunnelCostsNoCall(String engine)
      throws Exception {
    TunnelCheck.run(EveryEngine.databases().get(engine), bastion, certificates);
  }

  @Test
  void clickhouseIsAskedToLogAUserWithoutAPasswordInByTheCertificate() throws Exception {
    try (ServerSocket front =
            certificates.front(Urls.target(ClickhouseDatabase.INSTANCE.url()).endpoints().get(0));
        McpClient client =
            bastion.client(
                Map.of(
                    "DB_PROFILES",
                    Json.write(
                        Map.of(
                            "own",
                            TunnelCheck.secured(
                                certificates,
                                "clickhouse://reader@host",
                                Bastion.NAME,
                                front)))))) {
      // The front keeps the certificate, so the server can only say that it looked for one.
      assertThat(client.query("select 1").error(ErrorKind.CANNOT_CONNECT))
          .contains("SSL certificate authentication");
    }
  }

  @Test
  void jumpHostsAndALiteralAddressWorkAndNoHopAcceptsAKeyThatIsNotKnown() throws IOException {
    Map<String, Object> profiles = new LinkedHashMap<>();
    Stream.of("inner", "innermost", "unknown", "changed", "behind-unknown", "circle")
        .forEach(alias -> profiles.put(alias, Map.of("url", postgres(), "ssh", alias)));
    profiles.put(
        "literal",
        Map.of("url", postgres(), "ssh", bastion.user() + "@127.0.0.1:" + bastion.port()));
    profiles.put("down", Map.of("url", postgres(), "ssh", "127.0.0.1:" + LocalServer.freePort()));
    String known = Files.readString(folder.resolve("known_hosts"));
    try (McpClient client = bastion.client(Map.of("DB_PROFILES", Json.write(profiles)))) {
      for (String name : List.of("inner", "innermost", "literal")) {
        assertThat(client.call("use_connection", "connection", name).ok()).contains("PostgreSQL");
      }
      Map.of(
              "unknown",
              "host key on the way is unknown",
              "behind-unknown",
              "host key on the way is unknown",
              "changed",
              "not the one in known_hosts",
              "circle",
              "lead in a circle",
              "down",
              "Connection refused")
          .forEach(
              (name, cause) ->
                  assertThat(
                          client
                              .call("use_connection", "connection", name)
                              .error(ErrorKind.CANNOT_CONNECT))
                      .contains("ssh to the bastion", "the database was not tried", cause));
      assertThat(client.call("list_connections").ok()).contains(" via innermost");
    }
    assertThat(folder.resolve("known_hosts")).hasContent(known);
    assertThat(folder.resolve("proxy")).doesNotExist();
  }

  @Test
  void aSilentBastionIsNamedAndNotTheDatabase() throws IOException {
    try (ServerSocket silent = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
        McpClient client =
            bastion.client(
                Map.of(
                    "DB_URL",
                    postgres(),
                    "DB_SSH",
                    "127.0.0.1:" + silent.getLocalPort(),
                    "DB_CONNECT_TIMEOUT_MS",
                    "3000"))) {
      // The first attempt may spend its time on loading the driver.
      client.query("select 1");
      assertThat(client.query("select 1").error(ErrorKind.CANNOT_CONNECT))
          .contains("ssh to the bastion 127.0.0.1 (DB_SSH) failed");
    }
  }

  @Test
  void aTunnelOpensOnFirstUseAndEndsWithAKilledServer() {
    try (McpClient client =
        bastion.client(
            Map.of(
                "DB_URL",
                "redis://127.0.0.1:" + LocalServer.freePort(),
                "DB_URL_FAR",
                postgres(),
                "DB_SSH_FAR",
                "inner"))) {
      client.call("list_connections").ok();
      assertThat(tunnels(client)).isEmpty();
      client.call("use_connection", "connection", "far").ok();
      List<ProcessHandle> running = tunnels(client);
      String command = TunnelCheck.logins(client).get(0).info().commandLine().orElseThrow();
      Path socket = Path.of(command.replaceFirst(".* -S (\\S+) .*", "$1"));
      assertThat(socket).exists();
      client.process().destroyForcibly();
      // An orphan that nobody has reaped has no command.
      await()
          .until(
              () ->
                  running.stream().allMatch(process -> process.info().command().isEmpty())
                      && Files.notExists(socket.getParent()));
    }
  }

  @Test
  void aLoginThatTheUserKeepsOpenIsUsed() throws IOException {
    Process master =
        new ProcessBuilder(
                bastion.ssh().toString(), "-M", "-N", "-oClearAllForwardings=yes", "shared")
            .start();
    try {
      await().until(() -> Files.exists(folder.resolve("master")));
      try (McpClient client = bastion.client(Map.of("DB_URL", postgres(), "DB_SSH", "shared"))) {
        assertThat(client.query("select 7").cell()).isEqualTo("7");
        assertThat(TunnelCheck.logins(client)).isEmpty();
      }
      assertThat(master.isAlive()).isTrue();
    } finally {
      master.destroy();
    }
  }

  @Test
  void aSlowReadIsCancelledThroughTheTunnel() {
    TestDatabase database = PostgresDatabase.INSTANCE;
    try (McpClient client = bastion.client(Map.of("DB_URL", postgres(), "DB_SSH", "bastion"))) {
      long id = client.send(database.slowRead().orElseThrow());
      await()
          .atMost(Duration.ofSeconds(40))
          .until(() -> database.slowReadsRunning().orElseThrow() > 0);
      client.cancel(id);
      await().until(() -> database.slowReadsRunning().orElseThrow() == 0);
    }
  }

  @Test
  void aBastionThatForbidsForwardingSaysSo(@TempDir Path own) throws IOException {
    try (Bastion strict = new Bastion(own, "-oAllowTcpForwarding=no");
        McpClient client = strict.client(Map.of("DB_URL", postgres(), "DB_SSH", "bastion"))) {
      assertThat(client.query("select 1").error(ErrorKind.CANNOT_CONNECT))
          .contains("AllowTcpForwarding");
    }
  }

  @Test
  void aReplicaSetIsFollowedToAMemberThatGoesByAnotherName() {
    try (LocalServer server = new LocalServer("mongodb", "--replSet", "rs");
        MongoClient admin = MongoClients.create(server.url() + "/?directConnection=true")) {
      admin
          .getDatabase("admin")
          .runCommand(
              Document.parse(
                  "{replSetInitiate: {_id: 'rs', members: [{_id: 0, host: '127.0.0.1:"
                      + server.port()
                      + "'}]}}"));
      await()
          .atMost(Duration.ofSeconds(60))
          .until(
              () ->
                  admin
                      .getDatabase("admin")
                      .runCommand(new Document("hello", 1))
                      .getBoolean("isWritablePrimary"));
      // The seed is dropped each time, since the member goes by another name.
      for (int i = 0; i < 10; i++) {
        try (McpClient client =
            McpClient.start(
                McpClient.Mode.IN_PROCESS,
                Map.of("DB_URL", Bastion.named(server.url(), "localhost") + "/?replicaSet=rs"))) {
          client.call("list_databases").ok();
        }
      }
      try (McpClient client =
          bastion.client(
              Map.of(
                  "DB_URL",
                  Bastion.named(server.url(), Bastion.NAME) + "/?replicaSet=rs",
                  "DB_SSH",
                  "bastion"))) {
        assertThat(client.call("list_databases", "include_system", true).ok()).contains("local");
        assertThat(tunnels(client))
            .anyMatch(
                ssh ->
                    ssh.info()
                        .commandLine()
                        .orElse("")
                        .contains("-W [127.0.0.1]:" + server.port()));
      }
    }
  }

  @Test
  void aClusterIsFollowedToANodeThatOnlyTheBastionKnows() {
    try (LocalServer server =
        new LocalServer(
            "redis",
            "--cluster-enabled",
            "yes",
            "--cluster-announce-hostname",
            Bastion.OTHER_NAME,
            "--cluster-preferred-endpoint-type",
            "hostname")) {
      Resp.send(server.port(), "CLUSTER ADDSLOTSRANGE 0 16383");
      await()
          .atMost(Duration.ofSeconds(30))
          .until(() -> Resp.send(server.port(), "SET name Ada").equals("+OK"));
      try (McpClient client =
          bastion.client(
              Map.of("DB_URL", Bastion.named(server.url(), Bastion.NAME), "DB_SSH", "bastion"))) {
        assertThat(client.call("redis_command", "command", "GET name").ok()).contains("Ada");
        assertThat(tunnels(client))
            .anyMatch(
                ssh -> ssh.info().commandLine().orElse("").contains("-W [" + Bastion.OTHER_NAME));
      }
    }
  }
}
