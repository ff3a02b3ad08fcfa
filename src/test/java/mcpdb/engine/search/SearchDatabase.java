package mcpdb.engine.search;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import mcpdb.contract.TestDatabase;
import mcpdb.json.Json;
import mcpdb.testing.Calls;
import mcpdb.testing.LocalServer;
import mcpdb.testing.Request;
import mcpdb.testing.Servers;
import mcpdb.testing.Urls;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;

/** The four search test servers, none of which has security switched on. */
public final class SearchDatabase implements TestDatabase {
  public static final SearchDatabase ES7 = new SearchDatabase("es7", "elasticsearch:7.17.28");
  public static final SearchDatabase ES8 = new SearchDatabase("es8", "elasticsearch:8.19.3");
  public static final SearchDatabase ES9 = new SearchDatabase("es9", "elasticsearch:9.1.3");
  public static final SearchDatabase OPENSEARCH =
      new SearchDatabase("opensearch", "opensearchproject/opensearch:3.2.0");

  static final String EXACT =
      "{\"id\":9007199254740993,\"price\":1.10,\"small\":1e-7,\"zero\":-0.0,\"long\":12345678901234567890.123,\"at\":\"2024-03-10T02:30:00.123456\",\"text\":\"用户\"}";

  /** The million documents are one index and its clones, which share its files. */
  private static final int COPIES = 20;

  private static final HttpClient HTTP =
      HttpClient.newBuilder()
          .proxy(HttpClient.Builder.NO_PROXY)
          .version(HttpClient.Version.HTTP_1_1)
          .build();

  private final String name;
  private final String image;
  private LocalServer local;
  private String url;

  private SearchDatabase(String name, String image) {
    this.name = name;
    this.image = image;
  }

  @Override
  public synchronized String url() {
    if (url == null) {
      url =
          Servers.provided(
                  name,
                  this::container,
                  (this == OPENSEARCH ? "opensearch" : "elasticsearch") + "://%s")
              .orElseGet(
                  () -> {
                    local = new LocalServer(name);
                    Runtime.getRuntime().addShutdownHook(new Thread(this::stop));
                    return local.url();
                  });
      if (send("GET", "/_alias/big", "").statusCode() != 200) {
        seed();
      }
    }
    return url;
  }

  private GenericContainer<?> container() {
    return new GenericContainer<>(image)
        .withEnv("discovery.type", "single-node")
        .withEnv("indexing_pressure.memory.limit", "50%")
        .withEnv("cluster.routing.allocation.disk.threshold_enabled", "false")
        .withEnv(
            this == OPENSEARCH
                ? Map.of("DISABLE_SECURITY_PLUGIN", "true", "DISABLE_INSTALL_DEMO_CONFIG", "true")
                : Map.of("xpack.security.enabled", "false", "ES_JAVA_OPTS", "-Xms512m -Xmx512m"))
        .withExposedPorts(9200)
        .waitingFor(Wait.forHttp("/_cluster/health").withStartupTimeout(Duration.ofMinutes(3)));
  }

  /** Stops a server that was started here. The next use starts another. */
  public synchronized void stop() {
    if (local != null) {
      local.close();
      local = null;
      url = null;
    }
  }

  /** Returns false if the server is not one that was started here. */
  synchronized boolean restart() {
    if (local != null) {
      local.restart();
      admin("GET", "/_cluster/health?wait_for_status=green&timeout=120s", "");
    }
    return local != null;
  }

  private void seed() {
    create(
        "people",
        """
        {"_meta":{"description":"用户信息表"},"dynamic":"strict",
         "runtime":{"nick":{"type":"keyword"}},
         "properties":{"name":{"type":"text","fields":{"raw":{"type":"keyword","ignore_above":256}}},
          "age":{"type":"integer"},
          "address":{"properties":{"city":{"type":"keyword"},"properties":{"properties":{"type":{"type":"keyword"}}}}},
          "pets":{"type":"nested","properties":{"kind":{"type":"keyword"}}}}}"""
            .replace(
                this == OPENSEARCH ? "\"runtime\":{\"nick\":{\"type\":\"keyword\"}}," : "\0", ""));
    admin(
        "PUT",
        "/people/_doc/1",
        "{\"name\":\"Ada\",\"age\":36,\"address\":{\"city\":\"London\"},\"pets\":[{\"kind\":\"cat\"}]}");
    admin(
        "PUT",
        "/people/_doc/2",
        "{\n  \"name\" : \"\\u674e Li\",\n  \"age\" : 41, \"address\":{\"city\":\"Xian\"}}");
    create("exact", "{\"dynamic\":false,\"properties\":{\"id\":{\"type\":\"long\"}}}");
    admin("PUT", "/exact/_doc/1", EXACT);
    admin("PUT", "/exact/_doc/2", "{\"id\":9007199254740992}");
    create("huge", "{\"dynamic\":false}");
    admin("PUT", "/huge/_doc/one", "{\"text\":\"" + "x".repeat(22_000_000) + "\"}");
    for (int i = 0; i < 3; i++) {
      admin("PUT", "/huge/_doc/" + i, "{\"text\":\"" + "y".repeat(2_000_000) + "\"}");
    }
    create("part-0", "{\"properties\":{\"k\":{\"type\":\"keyword\"}}}");
    admin(
        "POST",
        "/part-0/_bulk?filter_path=errors",
        IntStream.range(0, 1_000_000 / COPIES)
            .mapToObj(
                i ->
                    "{\"index\":{}}\n{\"k\":\""
                        + Long.toHexString(i * 0x9E3779B97F4A7C15L).repeat(12)
                        + "\"}\n")
            .collect(joining()));
    admin("POST", "/_refresh", "");
    admin("PUT", "/part-0/_block/write", "");
    for (int i = 1; i < COPIES; i++) {
      admin(
          "POST",
          "/part-0/_clone/part-" + i + "?wait_for_active_shards=0",
          "{\"settings\":{\"index.number_of_replicas\":0,\"index.blocks.write\":null}}");
    }
    admin("GET", "/_cluster/health?wait_for_status=green&timeout=120s", "");
    admin("PUT", "/part-*/_alias/big", "");
  }

  /** An index of one shard and no replica. */
  public void create(String index, String mappings) {
    admin(
        "PUT",
        "/" + index,
        "{\"settings\":{\"number_of_shards\":1,\"number_of_replicas\":0},\"mappings\":"
            + mappings
            + "}");
  }

  /** Any request, past the program under test. It must succeed. */
  public String admin(String method, String path, String body) {
    HttpResponse<String> response = send(method, path, body);
    assertThat(response.statusCode()).as(response.body()).isBetween(200, 299);
    return response.body();
  }

  HttpResponse<String> send(String method, String path, String body) {
    try {
      return HTTP.send(
          HttpRequest.newBuilder(URI.create("http://" + Urls.target(url()).address() + path))
              .header("Content-Type", "application/json")
              .method(
                  method,
                  body.isEmpty()
                      ? HttpRequest.BodyPublishers.noBody()
                      : HttpRequest.BodyPublishers.ofString(body))
              .build(),
          HttpResponse.BodyHandlers.ofString());
    } catch (IOException | InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  static Request search(String index, String body) {
    return Request.of("search", "index", index, "body", body);
  }

  @Override
  public Optional<String> readerUrl() {
    return Optional.empty();
  }

  @Override
  public Request smallRead() {
    return search("people", "{\"query\":{\"match\":{\"name\":\"ada\"}}}");
  }

  @Override
  public Request bigRead() {
    return search("big", "{\"size\":1000000}");
  }

  /**
   * These builds have no scripts. Each pattern reads a million long terms and matches none. There
   * are few of them, since the server cannot be interrupted while it compiles a query.
   */
  static String slowQuery() {
    return IntStream.range(0, 100)
        .mapToObj(i -> "{\"wildcard\":{\"k\":\"*z" + i + "*\"}}")
        .collect(joining(",", "{\"bool\":{\"should\":[", "]}}"));
  }

  @Override
  public Optional<Request> slowRead() {
    return Optional.of(search("big", "{\"query\":" + slowQuery() + "}"));
  }

  @Override
  public Optional<Integer> slowReadsRunning() {
    return Optional.of(
        Json.list(
                Json.at(
                    Json.parse(
                        admin(
                            "GET", "/_tasks?group_by=none&actions=indices:data/read/search*", "")),
                    "tasks"))
            .size());
  }

  @Override
  public List<Request> hugeReads() {
    return List.of(
        search("huge", "{\"query\":{\"ids\":{\"values\":[\"one\"]}}}"),
        search("huge", "{\"query\":{\"ids\":{\"values\":[\"0\",\"1\",\"2\"]}}}"),
        search("huge", ""),
        Request.of("sample_table", "table", "huge"),
        search(
            "part-0",
            "{\"size\":0,\"aggs\":{\"all\":{\"terms\":{\"field\":\"k\",\"size\":50000}}}}"));
  }

  @Override
  public List<Request> writes() {
    return List.of(
        search("people/_doc/9?x=", "{}"),
        search("people/_close#", ""),
        search("_template", "{}"),
        search("..", ""),
        search("people", "{\"doc\":{\"name\":\"Eve\"}}"),
        search("people", "{\"scroll\":\"1m\"}"),
        search("people", "{\"pit\":{\"id\":\"x\"}}"),
        Request.of("explain_query", "table", "people/_doc/9?x=", "query", "{}", "analyze", true));
  }

  @Override
  public void writePastLayerOne() {
    try (Cluster cluster = new Cluster(Urls.target(url()), Calls.settings())) {
      for (String index :
          List.of(
              "people/_doc/9?x=",
              "people/_close#",
              "people%2F_doc",
              "../people/_doc",
              "people/_doc/9 HTTP/1.1\r\n")) {
        assertThat(cluster.send(Calls.started(), Api.SEARCH.withBody("{}", index)).reason())
            .as(index)
            .containsPattern("index_not_found|invalid_index_name");
      }
      for (String index : List.of("_template", "_scripts", "..", "")) {
        assertThatThrownBy(() -> Api.SEARCH.withBody("{\"index_patterns\":[\"x\"]}", index))
            .hasMessageContaining("another API");
      }
      assertThat(
              cluster
                  .send(
                      Calls.started(),
                      Api.SEARCH.withBody("{\"doc\":{\"name\":\"Eve\"}}", "people"))
                  .reason())
          .contains("parsing_exception");
    }
  }

  @Override
  public Object fingerprint() {
    admin("POST", "/people/_refresh", "");
    return List.of(
        admin("GET", "/people/_search?version=true&filter_path=hits", ""),
        admin("GET", "/_cat/indices?h=index,status&s=index", ""),
        admin("GET", "/_template", ""),
        admin(
            "GET",
            "/_nodes/stats/indices/search?filter_path=**.scroll_total,**.scroll_current",
            ""));
  }
}
