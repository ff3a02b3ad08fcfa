package mcpdb.engine.search;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Base64;
import java.util.stream.Stream;
import mcpdb.testing.Incidents;
import mcpdb.testing.LocalServer;
import mcpdb.testing.Urls;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestInstance;

/** Incidents on an Elasticsearch 8 with accounts. The advised role goes into its file of roles. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class SearchIncidentsIT {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();
  private final Incidents.Scene fixture = new Incidents.Scene();
  private LocalServer server;
  private Incidents incidents;

  @BeforeAll
  void start() throws Exception {
    server =
        fixture.keep(
            new LocalServer("es8-secured", Accounts.ELASTIC_READER.lines().toList().get(1)));
    await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> send("GET /_cluster/health?wait_for_status=green", "") == 200);
    admin("PUT /logs", "{'settings':{'number_of_replicas':0}}");
    incidents = fixture.keep(new Incidents(Urls.withLogin(server.url(), "mcp_reader", "test-pw")));
  }

  @AfterAll
  void stop() {
    fixture.close();
  }

  private int send(String line, String body) throws Exception {
    String[] words = line.split(" ", 2);
    return HTTP.send(
            HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + server.port() + words[1]))
                .header("Content-Type", "application/json")
                .header(
                    "Authorization",
                    "Basic " + Base64.getEncoder().encodeToString("admin:test-pw".getBytes(UTF_8)))
                .method(words[0], HttpRequest.BodyPublishers.ofString(body.replace('\'', '"')))
                .build(),
            HttpResponse.BodyHandlers.discarding())
        .statusCode();
  }

  private void admin(String line, String body) throws Exception {
    assertThat(send(line, body)).as(line).isBetween(200, 299);
  }

  private Incidents.Staging index(String name, String body) {
    return scene -> {
      scene.afterwards(() -> admin("DELETE /" + name, ""));
      admin("PUT /" + name + "?wait_for_active_shards=0", body);
    };
  }

  private Incidents.Staging setting(String name, String value) {
    return scene -> {
      scene.afterwards(
          () -> admin("PUT /_cluster/settings", "{'persistent':{'" + name + "':null}}"));
      admin("PUT /_cluster/settings", "{'persistent':{'" + name + "':'" + value + "'}}");
    };
  }

  @TestFactory
  Stream<DynamicTest> eachCauseIsInTheOverview() {
    return Stream.of(
        incidents.healthyUnderLoad(
            worker -> {
              admin("POST /logs/_doc", "{'n':" + worker + "}");
              admin("POST /logs/_search", "{'query':{'term':{'n':1}}}");
            }),
        incidents.incident(
            "a mapping at its field limit",
            "CRITICAL: fields in the mapping of wide .*: 5 of 5",
            scene -> {
              index("wide", "{'settings':{'number_of_replicas':0,'mapping.total_fields.limit':5}}")
                  .stage(scene);
              admin("POST /wide/_doc", "{'a':'x','b':{'c':1,'d':2}}");
              assertThat(send("POST /wide/_doc", "{'e':1}")).isEqualTo(400);
            }),
        incidents.incident(
            "the shard limit",
            "CRITICAL: shards \\(cluster.max_shards_per_node\\): 1 of 1",
            scene -> {
              setting("cluster.max_shards_per_node", "1").stage(scene);
              assertThat(send("PUT /another", "{}")).isEqualTo(400);
            }),
        incidents.incident(
            "a shard without a node",
            "CRITICAL: primary shard 0 of stranded is unassigned.*retired",
            index("stranded", "{'settings':{'routing.allocation.require._name':'retired'}}")),
        incidents.incident(
            "a replica without a node",
            "WARNING: replica shard 0 of lonely is unassigned",
            index("lonely", "{}")),
        incidents.incident(
            "allocation left off",
            "WARNING: cluster.routing.allocation.enable is none",
            setting("cluster.routing.allocation.enable", "none")),
        incidents.incident(
            "the flood stage's block",
            "CRITICAL: block .*allow.delete.* on flooded",
            index(
                "flooded",
                "{'settings':{'number_of_replicas':0,'blocks.read_only_allow_delete':true}}")),
        incidents.incident(
            "a read-only cluster",
            "CRITICAL: block .*read-only.* on the cluster",
            setting("cluster.blocks.read_only", "true")),
        incidents.incident(
            "refresh left off",
            "WARNING: refresh_interval is -1 on loaded",
            index("loaded", "{'settings':{'number_of_replicas':0,'refresh_interval':'-1'}}")),
        incidents.incident(
            "a tripped breaker",
            "WARNING: \\d+ requests? refused by the request circuit breaker",
            scene -> {
              try (Incidents.Scene brief = new Incidents.Scene()) {
                setting("indices.breaker.request.limit", "1b").stage(brief);
                assertThat(send("POST /logs/_search", "{'aggs':{'a':{'terms':{'field':'n'}}}}"))
                    .isGreaterThan(400);
              }
            }));
  }
}
