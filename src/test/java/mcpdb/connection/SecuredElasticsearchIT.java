package mcpdb.connection;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import mcpdb.contract.TestDatabase;
import mcpdb.domain.error.ErrorKind;
import mcpdb.driver.TlsContexts;
import mcpdb.json.Json;
import mcpdb.testing.AdvisedAccount;
import mcpdb.testing.Incidents;
import mcpdb.testing.LocalServer;
import mcpdb.testing.McpClient;
import mcpdb.testing.Request;
import mcpdb.testing.Run;
import mcpdb.testing.TestAuthority;
import mcpdb.testing.Urls;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/**
 * Elasticsearch 8's own security module: HTTPS, passwords, API keys, certificates and the role that
 * doctor prints.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class SecuredElasticsearchIT {
  private static final Request CUSTOMERS = Request.of("search", "index", "customer");

  private final Incidents.Scene fixture = new Incidents.Scene();
  private Certificates certificates;
  private HttpClient http;
  private String server;
  private String url;
  private String role;

  @BeforeAll
  void start(@TempDir Path folder) throws Exception {
    certificates = Certificates.in(folder);
    server =
        fixture
            .keep(new LocalServer("es8-https", certificates.authority().getParent().toString()))
            .url();
    url = server + certificates.verifying();
    http =
        HttpClient.newBuilder()
            .proxy(HttpClient.Builder.NO_PROXY)
            .sslContext(TlsContexts.context(Urls.target(url).tls()))
            .build();
    await()
        .atMost(Duration.ofMinutes(1))
        .until(
            () ->
                send("admin", "GET /_cluster/health?wait_for_status=green", "").statusCode()
                    == 200);
    for (String index : List.of("customer", "orders")) {
      admin("PUT /" + index, "{'settings':{'number_of_replicas':0}}");
    }
    admin("PUT /customer/_doc/1?refresh", "{'name':'Ada'}");
    admin("PUT /orders/_doc/1?refresh", "{'customer_id':1,'total':700}");
    admin("PUT /orders/_alias/large_orders", "{'filter':{'range':{'total':{'gt':100}}}}");
    List<String> advice = Incidents.advisedAccount(as("admin")).lines().toList();
    for (int i = 0; i < advice.size(); i += 2) {
      admin(advice.get(i).replace(" ", " /"), advice.get(i + 1));
    }
    role = advice.get(1);
  }

  @AfterAll
  void stop() {
    fixture.close();
  }

  private String as(String user) {
    return Urls.withLogin(url, user, "test-pw");
  }

  private HttpResponse<String> send(String user, String line, String body) throws Exception {
    String[] words = line.split(" ", 2);
    return http.send(
        HttpRequest.newBuilder(URI.create(server.replace("elasticsearch+", "") + words[1]))
            .header("Content-Type", "application/json")
            .header(
                "Authorization",
                "Basic " + Base64.getEncoder().encodeToString((user + ":test-pw").getBytes(UTF_8)))
            .method(words[0], HttpRequest.BodyPublishers.ofString(body.replace('\'', '"')))
            .build(),
        HttpResponse.BodyHandlers.ofString());
  }

  private Object admin(String line, String body) throws Exception {
    HttpResponse<String> response = send("admin", line, body);
    assertThat(response.statusCode()).as("%s: %s", line, response.body()).isBetween(200, 299);
    return Json.parse(response.body());
  }

  /** Without roles of its own, a key may do all that the administrator may. */
  private Object newKey(String roles) throws Exception {
    return admin(
        "POST /_security/api_key", "{'name':'assistant','role_descriptors':{" + roles + "}}");
  }

  private String with(Object key) {
    return url + "&api_key=" + URLEncoder.encode(Json.text(Json.at(key, "encoded")), UTF_8);
  }

  private static McpClient client(Map<String, String> settings) {
    return McpClient.start(McpClient.Mode.IN_PROCESS, settings);
  }

  private static String doctor(String url) {
    Run run = Run.jar(Map.of("DB_URL", url), "doctor", "--strict");
    return run.status() + run.out();
  }

  private void assertServesEveryTool(String reader) {
    Request plan =
        Request.of(
            "explain_query",
            "table",
            "orders",
            "query",
            "{\"query\":{\"term\":{\"customer_id\":1}}}");
    AdvisedAccount.assertServesEveryTool(
        as("admin"),
        reader,
        Map.of(
            CUSTOMERS,
            "Ada",
            Request.of(
                "search",
                "index",
                "large_orders",
                "body",
                "{\"size\":0,\"aggs\":{\"sum\":{\"sum\":{\"field\":\"total\"}}}}"),
            "700",
            Request.of("describe_table", "tables", "large_orders"),
            "total",
            plan,
            "customer_id",
            plan.with("analyze", true),
            "customer_id",
            Request.of("compare_schemas", "other_connection", "admin"),
            "no differences"));
  }

  @Test
  void httpsChecksTheAuthorityAndTheName() throws IOException {
    TestAuthority.get().assertVerifiedAt(Urls.withLogin(server, "mcp_reader", "test-pw"));
    try (McpClient client =
        client(
            Map.of(
                "DB_URL",
                Urls.withLogin(server, "mcp_reader", "test-pw"),
                "DB_URL_PLAIN",
                server.replace("+https", "")))) {
      assertThat(client.call(CUSTOMERS).error(ErrorKind.CANNOT_CONNECT)).contains("TLS");
      assertThat(client.call(CUSTOMERS.with("connection", "plain")).error(ErrorKind.CANNOT_CONNECT))
          .contains("sslmode=require");
    }
  }

  @Test
  void theAdvisedUserServesEveryTool() {
    assertServesEveryTool(as("mcp_reader"));
  }

  @Test
  void aKeyWithTheAdvisedRoleServesEveryTool() throws Exception {
    assertServesEveryTool(with(newKey("'reader':" + role)));
  }

  @Test
  void theAdvisedUserCanNeitherWriteNorReadAccounts() throws Exception {
    for (String line :
        List.of(
            "PUT /customer/_doc/2",
            "POST /customer/_update/1",
            "PUT /another",
            "PUT /customer/_mapping",
            "POST /.security-7/_search")) {
      assertThat(
              send("mcp_reader", line, line.contains("_update") ? "{'doc':{'name':'Li'}}" : "{}")
                  .statusCode())
          .as(line)
          .isEqualTo(403);
    }
    assertThat(send("mcp_reader", "DELETE /customer", "").statusCode()).isEqualTo(403);
  }

  @Test
  void aKeyLogsInInEitherFormUntilItIsInvalidated() throws Exception {
    Object key = newKey("'reader':" + role);
    String id = Json.text(Json.at(key, "id"));
    String secret = Json.text(Json.at(key, "api_key"));
    try (McpClient client =
        client(
            Map.of(
                "DB_URL", with(key), "DB_URL_PAIR", url, "DB_PASSWORD_PAIR", id + ":" + secret))) {
      List<Request> reads = List.of(CUSTOMERS, CUSTOMERS.with("connection", "pair"));
      reads.forEach(read -> assertThat(client.call(read).ok()).contains("Ada"));
      admin("DELETE /_security/api_key", "{'ids':['" + id + "']}");
      reads.forEach(
          read ->
              assertThat(client.call(read).error(ErrorKind.CANNOT_CONNECT))
                  .contains("login", "rejected")
                  .doesNotContain(secret, Json.text(Json.at(key, "encoded"))));
    }
  }

  @Test
  void aWrongOrMissingPasswordIsNamedButNotShown() {
    for (String wrong : List.of(Urls.withLogin(url, "mcp_reader", "not-the-Passw0rd"), url)) {
      try (McpClient client = client(Map.of("DB_URL", wrong))) {
        assertThat(client.call(CUSTOMERS).error(ErrorKind.CANNOT_CONNECT))
            .contains("login", "rejected")
            .doesNotContain("Passw0rd");
      }
    }
  }

  @Test
  void aPasswordOfAnyCharactersLogsIn() throws Exception {
    String password = TestDatabase.READER_PASSWORD + ":é密";
    admin("PUT /_security/user/odd", "{'password':'" + password + "','roles':['mcp_reader']}");
    try (McpClient client = client(Map.of("DB_URL", Urls.withLogin(url, "odd", password)))) {
      assertThat(client.call(CUSTOMERS).ok()).contains("Ada");
    }
  }

  @Test
  void aClientCertificateLogsIn() throws Exception {
    admin(
        "PUT /_security/role_mapping/reader",
        "{'roles':['mcp_reader'],'enabled':true,'rules':{'field':{'dn':'CN=reader'}}}");
    assertThat(doctor(url + certificates.identity()))
        .startsWith("0")
        .contains("account reader: read-only", "certificate and host name verified");
  }

  @Test
  void doctorWarnsOfUsersAndKeysThatCanWrite() throws Exception {
    for (String superuser : List.of(as("admin"), with(newKey("")))) {
      assertThat(doctor(superuser))
          .startsWith("3")
          .contains("a superuser", "can read credentials: .security");
    }
    assertThat(
            doctor(
                with(
                    newKey(
                        "'writer':{'indices':[{'names':['orders'],'privileges':['read','write']}]}"))))
        .startsWith("3")
        .contains("account assistant (an API key of admin): WARNING: it can use write on orders");
  }

  @Test
  void theBuiltInViewerBrowsesAndIsToldWhatDiagnosisLacks() throws Exception {
    admin("PUT /_security/user/viewer", "{'password':'test-pw','roles':['viewer']}");
    try (McpClient client = client(Map.of("DB_URL", as("viewer")))) {
      assertThat(client.call("list_tables").ok()).contains("customer,index,?", "monitor privilege");
      assertThat(client.call("describe_table", "tables", "customer").ok()).contains("name text");
      assertThat(client.call("sample_table", "table", "customer").ok()).contains("Ada");
      assertThat(client.call("diagnose").ok()).contains("NOT CHECKED", "Grant monitor");
    }
    assertThat(doctor(as("viewer"))).contains("account viewer: read-only");
  }
}
