package mcpdb.connection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import mcpdb.contract.TestDatabase;
import mcpdb.domain.error.ErrorKind;
import mcpdb.json.Json;
import mcpdb.testing.LocalServer;
import mcpdb.testing.McpClient;
import mcpdb.testing.Urls;

/**
 * Reads an engine by a name that only the bastion knows, and checks that a killed tunnel costs no
 * call.
 */
public final class TunnelCheck {
  private TunnelCheck() {}

  /** For the suite of a server that is slow to start, so that the check runs while that is up. */
  public static void run(TestDatabase database, Path folder) throws Exception {
    try (Bastion bastion = new Bastion(folder)) {
      run(database, bastion, Certificates.in(folder));
    }
  }

  static void run(TestDatabase database, Bastion bastion, Certificates certificates)
      throws Exception {
    String url = Bastion.named(database.url(), Bastion.NAME);
    String closed = Urls.withAddress(url, Bastion.NAME + ":" + LocalServer.freePort());
    try (ServerSocket front = certificates.front(Urls.target(database.url()).endpoints().get(0));
        McpClient client =
            bastion.client(
                Map.of(
                    "DB_URL",
                    url,
                    "DB_SSH",
                    "bastion",
                    "DB_URL_CLOSED",
                    closed,
                    "DB_SSH_CLOSED",
                    "bastion",
                    "DB_URL_BARRED",
                    url,
                    "DB_SSH_BARRED",
                    "keyless",
                    "DB_PROFILES",
                    Json.write(
                        Map.of(
                            "right",
                            secured(certificates, url, Bastion.NAME, front),
                            "wrong",
                            secured(certificates, url, Bastion.OTHER_NAME, front)))))) {
      assertThat(client.call(database.smallRead()).ok()).contains("Ada");
      List<ProcessHandle> killed = logins(client);
      assertThat(killed).hasSize(1);
      killed.get(0).destroyForcibly();
      await().until(() -> client.process().children().findAny().isEmpty());
      assertThat(client.call(database.smallRead()).ok()).contains("Ada");
      assertThat(
              client
                  .call(database.smallRead().with("connection", "closed"))
                  .error(ErrorKind.CANNOT_CONNECT))
          .contains(
              "ssh logged in to bastion, which could not reach " + Bastion.NAME,
              "Connection refused");
      assertThat(
              client
                  .call(database.smallRead().with("connection", "barred"))
                  .error(ErrorKind.CANNOT_CONNECT))
          .contains("ssh to the bastion keyless (DB_SSH_BARRED) failed", "Permission denied");
      assertThat(logins(client)).hasSize(1);
      // The other engines' own TLS is in OwnServersIT.
      if (url.matches("(clickhouse|\\w+search):.*")) {
        assertThat(client.call(database.smallRead().with("connection", "right")).ok())
            .contains("Ada");
        assertThat(
                client
                    .call(database.smallRead().with("connection", "wrong"))
                    .error(ErrorKind.CANNOT_CONNECT))
            .contains("TLS", Bastion.OTHER_NAME);
      }
    }
  }

  static List<ProcessHandle> logins(McpClient client) {
    return client
        .process()
        .children()
        .filter(child -> child.info().commandLine().orElse("").contains("ControlMaster=yes"))
        .toList();
  }

  static Map<String, String> secured(
      Certificates certificates, String url, String name, ServerSocket front) {
    return Map.of(
        "ssh",
        "bastion",
        "url",
        Urls.withAddress(url.replaceFirst("\\?.*", ""), name + ":" + front.getLocalPort())
            + certificates.verifying()
            + certificates.identity());
  }
}
