package mcpdb.engine.search;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import mcpdb.contract.Contract;
import mcpdb.contract.TestDatabase;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.health.Account;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.domain.target.Credential;
import mcpdb.domain.target.Endpoint;
import mcpdb.domain.target.Route;
import mcpdb.domain.target.Secret;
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
    try (Front front = new Front(database(), true)) {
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
                    path.startsWith("/prefix/_resolve/index/%3C")
                        ? new Front.Canned(200, "{}")
                        : path.startsWith("/prefix/") ? null : new Front.Canned(307, "moved"));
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

  private static ConnectionTarget target(String url, Route route, Credential credential) {
    ConnectionTarget plain = Urls.target(url);
    return new ConnectionTarget(
        plain.engine(),
        plain.scheme(),
        plain.endpoints(),
        route,
        plain.user(),
        credential,
        plain.database(),
        plain.tls(),
        plain.options());
  }

  private static String versionThrough(Route route, String url) {
    try (ClusterDriver driver =
        new ClusterDriver(target(url, route, Urls.target(url).credential()), Calls.settings())) {
      return driver.version(Calls.started());
    }
  }

  @Test
  default void aRouteReachesAHostThatNoNameServerKnowsAndTlsChecksThatHostsName() throws Exception {
    try (Front plain = new Front(database(), false);
        Front secure = new Front(database(), true)) {
      List<Endpoint> asked = new CopyOnWriteArrayList<>();
      Route recording =
          server -> {
            asked.add(server);
            return Optional.of(plain.address());
          };
      assertThat(versionThrough(recording, Urls.withAddress(plain.url(), "search.invalid:9")))
          .containsPattern("\\d\\.\\d");
      assertThat(asked).containsExactly(new Endpoint("search.invalid", 9));

      Route route = server -> Optional.of(secure.address());
      String url =
          secure.url() + "?sslmode=verify-full&sslrootcert=" + TestAuthority.get().authority();
      assertThat(
              versionThrough(route, Urls.withAddress(url, "localhost:" + LocalServer.freePort())))
          .containsPattern("\\d\\.\\d");
      assertThatThrownBy(() -> versionThrough(route, Urls.withAddress(url, "search.invalid:9")))
          .hasMessageContainingAll("TLS", "<search.invalid>");
    }
  }

  @Test
  default void aRouteThatFailsIsNamedAndTheNextHostIsTried() throws Exception {
    try (Front front = new Front(database(), false)) {
      Route route =
          server -> {
            if (server.host().startsWith("down")) {
              throw new IOException("the tunnel is down");
            }
            return Optional.of(front.address());
          };
      assertThat(
              versionThrough(route, Urls.withAddress(front.url(), "down.invalid:9,up.invalid:9")))
          .containsPattern("\\d\\.\\d");
      assertThatThrownBy(
              () ->
                  versionThrough(
                      route, Urls.withAddress(front.url(), "down.invalid:9,down2.invalid:9")))
          .hasMessageContaining("the tunnel is down");
    }
  }

  @Test
  default void aKeyThatHasBeenReplacedIsAskedForAgain() throws Exception {
    AtomicReference<String> key = new AtomicReference<>("first-key");
    try (Front front =
            new Front(
                database(),
                false,
                (path, login) -> login.equals("ApiKey " + key.get()) ? null : Front.UNAUTHORIZED);
        ClusterDriver driver =
            new ClusterDriver(
                target(front.url(), Route.DIRECT, () -> new Secret(key.get())), Calls.settings())) {
      String version = driver.version(Calls.started());
      key.set("second-key");
      assertThatThrownBy(() -> driver.version(Calls.started())).hasMessageContaining("rejected");
      assertThat(driver.version(Calls.started())).isEqualTo(version);
    }
  }

  @Test
  default void hostsAreTriedInOrderUntilOneAnswersAndReadsStayOnOneSocket() throws Exception {
    try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        Front unavailable =
            new Front(database(), false, (path, login) -> new Front.Canned(503, "starting"));
        Front first = new Front(database(), false);
        Front spare = new Front(database(), false)) {
      String hosts =
          Stream.of(
                  silent.getLocalPort(),
                  unavailable.address().getPort(),
                  first.address().getPort(),
                  spare.address().getPort())
              .map(port -> "127.0.0.1:" + port)
              .collect(joining(","));
      try (ClusterDriver driver =
          new ClusterDriver(Urls.target(Urls.withAddress(first.url(), hosts)), Calls.settings())) {
        for (int i = 0; i < 4; i++) {
          assertThat(driver.version(Calls.started())).containsPattern("\\d\\.\\d");
        }
      }
      assertThat(unavailable.seen).containsExactly("GET /");
      assertThat(first.clients).hasSize(1);
      assertThat(spare.seen).isEmpty();
    }
  }

  /** A front passes on none of the server's headers. */
  @Test
  default void aServerFromBeforeTheProductHeaderIsRead() throws Exception {
    Front.Canned root =
        new Front.Canned(200, "{\"cluster_name\":\"old\",\"version\":{\"number\":\"7.10.2\"}}");
    try (Front front =
            new Front(database(), false, (path, login) -> path.equals("/") ? root : null);
        McpClient client = start(Map.of("DB_URL", front.url()))) {
      assertThat(versionThrough(Route.DIRECT, front.url())).endsWith(" 7.10.2");
      assertThat(client.call("list_tables").ok()).contains("people");
      assertThat(client.call(database().smallRead()).ok()).contains("Ada");
    }
  }

  @Test
  default void anErrorOfAnyStatusComesInTheServersWords() throws Exception {
    String error = "{\"error\":{\"type\":\"odd_exception\",\"reason\":\"用户 is busy\"}}";
    try (Front front =
            new Front(
                database(),
                false,
                (path, login) ->
                    path.endsWith("/_search")
                        ? new Front.Canned(Integer.parseInt(path.substring(1, 4)), error)
                        : path.startsWith("/_resolve/") ? new Front.Canned(200, "{}") : null);
        McpClient client = start(Map.of("DB_URL", front.url()))) {
      for (String status : List.of("400", "403", "429", "500", "503")) {
        assertThat(client.call(SearchDatabase.search(status, "")).error(ErrorKind.QUERY_FAILED))
            .contains(": 用户 is busy [odd_exception]");
      }
    }
  }

  @Test
  default void theServersWarningsAreNotedWithoutTheirWrapping() throws Exception {
    try (Front front = new Front(database(), false);
        McpClient client = start(Map.of("DB_URL", front.url()))) {
      front.warnings.add("299 Elasticsearch-7.17.0-abcdef0 \"[a] is deprecated\"");
      front.warnings.add("299 OpenSearch-3.5.0-abcdef0 \"[b] is deprecated\"");
      assertThat(client.call(database().smallRead()).status())
          .endsWith("total 1 · [a] is deprecated · [b] is deprecated");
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

  @Test
  default void onlyAGrantOnRestrictedIndicesReadsCredentials() throws Exception {
    assumeTrue(database() != SearchDatabase.OPENSEARCH);
    for (boolean restricted : List.of(true, false)) {
      Map<String, String> security =
          Map.of(
              "/_security/_authenticate",
              "{\"username\":\"app\"}",
              "/_security/user/_privileges",
              "{\"indices\":[{\"names\":[\"*\"],\"privileges\":[\"read\"],\"allow_restricted_indices\":"
                  + restricted
                  + "}]}");
      try (Front front =
              new Front(
                  database(),
                  false,
                  (path, login) ->
                      security.containsKey(path)
                          ? new Front.Canned(200, security.get(path))
                          : null);
          ClusterDriver driver = new ClusterDriver(Urls.target(front.url()), Calls.settings())) {
        assertThat(driver.account(Calls.started()).credentialStores())
            .isEqualTo(restricted ? List.of(".security") : List.of());
      }
    }
  }
}
