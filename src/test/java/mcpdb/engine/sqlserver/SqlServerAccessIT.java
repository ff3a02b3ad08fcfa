package mcpdb.engine.sqlserver;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Map;
import mcpdb.connection.Bastion;
import mcpdb.domain.error.ErrorKind;
import mcpdb.testing.Incidents;
import mcpdb.testing.McpClient;
import mcpdb.testing.Request;
import mcpdb.testing.Run;
import mcpdb.testing.TestAuthority;
import mcpdb.testing.Urls;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tokens, tunnels and Azure's ways, with the real driver against the stand-in. */
class SqlServerAccessIT {
  private TdsStandIn server;

  @BeforeEach
  void start() throws IOException, GeneralSecurityException {
    server = new TdsStandIn(true);
    server.answer("people", () -> new TdsTokens().result("name", "Ada"));
    server.answer(
        "ProductVersion",
        () -> new TdsTokens().result("version", "SQL Server 12.0.2000.8 Standard Edition"));
  }

  @AfterEach
  void stop() throws IOException {
    server.close();
  }

  private McpClient client() {
    return McpClient.start(McpClient.Mode.IN_PROCESS, Map.of("DB_URL", server.url()));
  }

  @Test
  void anEntraLoginSendsTheCommandsOutputAsAnAccessToken() {
    String pasted =
        "Server=tcp:127.0.0.1,"
            + Urls.target(server.url()).endpoints().get(0).port()
            + ";Initial Catalog=shop;Authentication=\"Active Directory Default\";";
    try (McpClient client =
        McpClient.start(
            McpClient.Mode.IN_PROCESS,
            Map.of("DB_URL", pasted, "DB_PASSWORD_COMMAND", "echo ZQ-access-token"))) {
      assertThat(client.query("select name from people").cell()).isEqualTo("Ada");
    }
    assertThat(server.logins)
        .containsOnly(new TdsStandIn.Login("", "mcp-db-server", "shop", true, false));
    // A password would be scrambled.
    assertThat(server.loginTexts).allMatch(text -> text.contains("ZQ-access-token"));
  }

  @Test
  void aTunnelLeadsToTheServerAndTlsVerifiesItsOwnName(@TempDir Path folder) throws IOException {
    String verified = "?sslmode=verify-full&sslrootcert=" + TestAuthority.get().authority();
    try (Bastion bastion = new Bastion(folder);
        McpClient client =
            bastion.client(
                Map.of(
                    "DB_URL",
                    Bastion.named(server.url(), "localhost") + verified,
                    "DB_SSH",
                    "bastion",
                    "DB_URL_FAR",
                    Bastion.named(server.url(), Bastion.NAME) + "?trustServerCertificate=true",
                    "DB_SSH_FAR",
                    "bastion",
                    "DB_URL_WRONG",
                    Bastion.named(server.url(), Bastion.NAME) + verified,
                    "DB_SSH_WRONG",
                    "bastion",
                    "DB_URL_BARRED",
                    server.url(),
                    "DB_SSH_BARRED",
                    "keyless"))) {
      Request people = Request.query("select name from people");
      assertThat(client.call(people).cell()).isEqualTo("Ada");
      assertThat(client.call(people.with("connection", "far")).cell()).isEqualTo("Ada");
      assertThat(client.call(people.with("connection", "wrong")).error(ErrorKind.CANNOT_CONNECT))
          .contains("TLS with " + Bastion.NAME);
      assertThat(client.call(people.with("connection", "barred")).error(ErrorKind.CANNOT_CONNECT))
          .contains("ssh to the bastion keyless");
    }
  }

  @Test
  void aPausedDatabaseIsSaidToBeStarting() {
    server.rejectLogins(40613, "Database 'shop' is not currently available.");
    try (McpClient client = client()) {
      assertThat(client.query("select 1").error(ErrorKind.CANNOT_CONNECT))
          .contains("paused", "try again");
    }
  }

  @Test
  void readsShareNoSnapshotWithAnotherDatabase() {
    server.answer("snapshot_isolation_state", () -> new TdsTokens().result("name", "shop"));
    try (McpClient client = client()) {
      client.query("select name from people; select name from archive.dbo.people").ok();
      assertThat(server.received).noneMatch(batch -> batch.contains("LEVEL SNAPSHOT"));
      client.query("select name from people; select p.name from dbo.people p").ok();
      assertThat(server.received).anyMatch(batch -> batch.contains("LEVEL SNAPSHOT"));
    }
  }

  @Test
  void doctorAndAFailureNameTheVersionNeeded() {
    server.answer("newer", () -> new TdsTokens().message(195, 15, "not a recognized function"));
    try (McpClient client = client()) {
      assertThat(client.query("select name from newer").error(ErrorKind.QUERY_FAILED))
          .contains("not a recognized function", "need SQL Server 13 (2016) or later");
    }
    Run doctor = Run.jar(Map.of("DB_URL", server.url()), "doctor");
    assertThat(doctor.status() + doctor.out())
        .startsWith("1")
        .contains("ERROR: The server is SQL Server 12.0.2000.8, and the tools need");
  }

  @Test
  void azureIsAdvisedAUserOfTheDatabaseAndOtherServersALogin() {
    server.answer(
        "ProductVersion",
        () -> new TdsTokens().result("version", "SQL Server 16.0.1000.6 Standard Edition"));
    for (String azure : List.of("1", "0")) {
      server.answer(
          "is_azure",
          () ->
              new TdsTokens()
                  .result(
                      List.of(
                          "user_name", "database_name", "is_superuser", "is_azure", "sees_hashes"),
                      List.of(List.of("app", "shop", "1", azure, "0"))));
      String advice = Incidents.advisedAccount(server.url());
      if (azure.equals("1")) {
        assertThat(advice)
            .contains("CREATE USER mcp_reader WITH PASSWORD", "VIEW DATABASE STATE")
            .doesNotContain("USE ", "LOGIN", "SERVER STATE");
      } else {
        assertThat(advice).contains("CREATE LOGIN mcp_reader", "VIEW SERVER STATE", "USE shop;");
      }
    }
  }
}
