package mcpdb.engine.search;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import mcpdb.contract.Contract;
import mcpdb.contract.TestDatabase;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.health.Account;
import mcpdb.testing.Calls;
import mcpdb.testing.LocalServer;
import mcpdb.testing.McpClient;
import mcpdb.testing.TestAuthority;
import mcpdb.testing.Urls;
import org.junit.jupiter.api.Test;

/** Logins, TLS, roles and proxies, played by a {@link Front} before the real server. */
interface AccessContract extends Contract {
  @Override
  SearchDatabase database();

  private static McpClient start(Map<String, String> settings) {
    return McpClient.start(McpClient.Mode.IN_PROCESS, settings);
  }

  @Test
  default void aPasswordOrAnApiKeyLogsInAndAWrongOneIsNamedButNotShown() throws Exception {
    String key = Base64.getEncoder().encodeToString("key-id:s3cret-key".getBytes(UTF_8));
    Set<String> accepted =
        Set.of(
            "ApiKey " + key,
            "Basic "
                + Base64.getEncoder()
                    .encodeToString(("reader:" + TestDatabase.READER_PASSWORD).getBytes(UTF_8)));
    try (Front front =
            new Front(
                database(),
                false,
                (path, login) ->
                    accepted.contains(login)
                        ? null
                        : new Front.Canned(401, "<h1>rejected " + login + "</h1>"));
        McpClient client =
            start(
                Map.of(
                    "DB_URL",
                    Urls.withLogin(front.url(), "reader", TestDatabase.READER_PASSWORD),
                    "DB_URL_OPTION",
                    front.url() + "?api_key=" + key,
                    "DB_URL_APART",
                    front.url(),
                    "DB_PASSWORD_APART",
                    "key-id:s3cret-key",
                    "DB_URL_WRONG",
                    front.url(),
                    "DB_PASSWORD_WRONG",
                    "id:not-the-Passw0rd",
                    "DB_URL_BASIC",
                    Urls.withLogin(front.url(), "reader", "not-the-Passw0rd"),
                    "DB_URL_NONE",
                    front.url()))) {
      for (String connection : List.of("default", "option", "apart")) {
        assertThat(client.call(database().smallRead().with("connection", connection)).ok())
            .contains("Ada");
      }
      for (String connection : List.of("wrong", "basic", "none")) {
        assertThat(
                client
                    .call("use_connection", "connection", connection)
                    .error(ErrorKind.CANNOT_CONNECT))
            .contains("login", "rejected")
            .doesNotContain("Passw0rd")
            .doesNotContainPattern("(ApiKey|Basic) \\w");
      }
      assertThat(client.call("list_connections").ok()).doesNotContain(key, "s3cret");
    }
  }

  @Test
  default void httpsChecksTheAuthorityAndTheName() throws Exception {
    try (Front front = new Front(database(), true, (path, login) -> null)) {
      String url = front.url().replace("://", "+https://");
      TestAuthority.get().assertVerifiedAt(url);
      try (McpClient client = start(Map.of("DB_URL", url))) {
        assertThat(client.call(database().smallRead()).error(ErrorKind.CANNOT_CONNECT))
            .contains("TLS");
      }
      try (ClusterDriver driver =
          new ClusterDriver(Urls.target(url + "?verify_certs=false"), Calls.settings())) {
        assertThat(driver.account(Calls.started()).encryption()).startsWith("TLS");
      }
    }
  }

  @Test
  default void anAccountWithoutMonitorBrowsesAndIsToldWhatDiagnosisLacks() throws Exception {
    try (Front front =
            new Front(
                database(),
                false,
                (path, login) ->
                    path.matches("/|/_(cat|nodes|cluster|tasks|stats).*")
                        ? Front.FORBIDDEN
                        : null);
        McpClient client = start(Map.of("DB_URL", front.url()))) {
      assertThat(client.call("list_connections", "check", true).ok()).contains("reachable");
      assertThat(client.call("list_databases").rows()).hasSize(1);
      assertThat(client.call("list_tables").ok())
          .contains("people,index,?", "big,alias", "monitor privilege");
      assertThat(client.call("describe_table", "tables", "people").ok())
          .contains("address.city keyword");
      assertThat(client.call("sample_table", "table", "people").ok()).contains("Ada");
      for (String topic : List.of("overview", "activity", "locks", "slow_queries", "storage")) {
        assertThat(client.call("diagnose", "topic", topic).ok())
            .contains("NOT CHECKED", "Grant monitor", topic + ": not fully checked");
      }
    }
  }

  @Test
  default void requestsGoToTheUrlsHostsUnderTheirPrefixAndFollowNoRedirect() throws Exception {
    try (Front front =
            new Front(
                database(),
                false,
                (path, login) ->
                    path.startsWith("/prefix/") ? null : new Front.Canned(307, "moved"));
        McpClient client =
            start(
                Map.of(
                    "DB_URL",
                    front.url(),
                    "DB_URL_PREFIXED",
                    front.url().replace("://", "://127.0.0.1:" + LocalServer.freePort() + ",")
                        + "?path_prefix=/prefix"))) {
      assertThat(client.call(database().smallRead()).error(ErrorKind.CANNOT_CONNECT))
          .contains("redirect");
      client
          .call(SearchDatabase.search("<a+%b{now/d}>", "").with("connection", "prefixed"))
          .error(ErrorKind.NOT_FOUND);
      assertThat(client.call(database().smallRead().with("connection", "prefixed")).ok())
          .contains("Ada");
      assertThat(front.seen)
          .contains("POST /prefix/%3Ca%2B%25b%7Bnow%2Fd%7D%3E/_search")
          .noneMatch(request -> request.contains("elsewhere"));
    }
  }

  @Test
  default void anAccountsRightsBeyondReadingAreReported() throws Exception {
    Map<String, String> security =
        Map.of(
            "/_security/_authenticate", "{\"username\":\"app\"}",
            "/_security/user/_privileges",
                "{\"cluster\":[\"monitor\"],\"indices\":[{\"names\":[\"logs-*\"],\"privileges\":[\"read\",\"write\"]}]}",
            "/_plugins/_security/authinfo", "{\"user_name\":\"app\",\"roles\":[\"all_access\"]}");
    try (Front front =
            new Front(
                database(),
                false,
                (path, login) ->
                    security.containsKey(path) ? new Front.Canned(200, security.get(path)) : null);
        ClusterDriver secured = new ClusterDriver(Urls.target(front.url()), Calls.settings());
        ClusterDriver open = new ClusterDriver(Urls.target(database().url()), Calls.settings())) {
      Account account = secured.account(Calls.started());
      assertThat(account.user()).isEqualTo("app");
      assertThat(account.excessRights())
          .containsExactly(
              database() == SearchDatabase.OPENSEARCH ? "all_access" : "use write on logs-*");
      assertThat(open.account(Calls.started()).excessRights())
          .singleElement()
          .asString()
          .contains("security is off");
    }
  }
}
