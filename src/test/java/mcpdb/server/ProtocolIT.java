package mcpdb.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.math.BigDecimal;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import mcpdb.domain.error.ErrorKind;
import mcpdb.json.Json;
import mcpdb.testing.Answer;
import mcpdb.testing.Jar;
import mcpdb.testing.McpClient;
import mcpdb.testing.McpClient.Mode;
import mcpdb.testing.NodePackages;
import mcpdb.testing.Run;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The protocol, on the built-in sample. */
class ProtocolIT {
  private static final String ENDLESS =
      "with recursive r(n) as (select 1 union all select n + 1 from r) select count(*) from r";

  private static Map<String, Object> modern(String version, Object... params) {
    Map<String, Object> all = Json.object(params);
    all.put(
        "_meta",
        Json.object(
            "io.modelcontextprotocol/protocolVersion",
            version,
            "io.modelcontextprotocol/clientCapabilities",
            Map.of()));
    return all;
  }

  @Test
  void eighteenPlainToolsFitInTenThousandBytes() {
    try (McpClient client = McpClient.start(Mode.JAR, Map.of())) {
      Map<String, Object> response = client.request("tools/list", Map.of());
      assertThat(Json.write(response).getBytes(UTF_8).length).isLessThanOrEqualTo(10_000);
      assertThat(Json.list(Json.at(response, "result", "tools")))
          .hasSize(18)
          .allSatisfy(
              tool -> {
                assertThat(Json.map(tool)).containsKeys("title", "annotations");
                assertThat(Json.map(Json.at(tool, "inputSchema", "properties")).values())
                    .allSatisfy(
                        property -> {
                          assertThat(Json.at(property, "type")).isInstanceOf(String.class);
                          assertThat(Json.map(property).containsKey("items"))
                              .isEqualTo("array".equals(Json.at(property, "type")));
                        });
              });
    }
  }

  @Test
  void theHandshakeNeedsNoDatabaseAndAgreesOnAVersion() throws IOException {
    try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        McpClient client =
            McpClient.spawn(
                Jar.process(
                    Map.of(
                        "DB_URL",
                        "postgres://127.0.0.1:" + silent.getLocalPort() + "/x",
                        "DB_CONNECT_TIMEOUT_MS",
                        "600000",
                        "DB_URL_BAD",
                        "nonsense")))) {
      assertThat(client.request("ping", Map.of())).containsEntry("result", Map.of());
      assertThat(
              Json.at(
                  client.request("initialize", Map.of("protocolVersion", "2024-11-05")),
                  "result",
                  "protocolVersion"))
          .isEqualTo("2024-11-05");
      assertThat(
              Json.at(
                  client.request("initialize", Map.of("protocolVersion", "1999")),
                  "result",
                  "protocolVersion"))
          .isEqualTo("2025-11-25");
      assertThat(client.request("tools/list", Map.of())).containsKey("result");
      assertThat(client.call("list_connections").ok()).contains("failed to load");
    }
  }

  @Test
  void theModernGenerationIsServedWithoutAHandshake() {
    try (McpClient client = McpClient.spawn(Jar.process(Map.of()))) {
      assertThat(Json.write(client.request("server/discover", modern("2026-07-28"))))
          .contains("\"supportedVersions\":[\"2026-07-28\"]", "\"tools\":{", "instructions");
      assertThat(Json.map(client.request("tools/list", modern("2026-07-28")).get("result")))
          .containsKeys("tools", "ttlMs", "resultType");
      assertThat(
              Answer.of(
                      client.request(
                          "tools/call",
                          modern(
                              "2026-07-28",
                              "name",
                              "run_query",
                              "arguments",
                              Map.of("query", "select '表😀'"))))
                  .cell())
          .isEqualTo("表😀");
      assertThat(Json.write(client.request("tools/list", modern("2099-01-01"))))
          .contains("-32022", "2026-07-28");
      assertThat(
              Json.at(
                  client.request("prompts/get", modern("2026-07-28", "name", "nothing")),
                  "error",
                  "code"))
          .isEqualTo(-32602);
    }
  }

  @ParameterizedTest
  @EnumSource
  void badLinesAreAnsweredAndTheServerGoesOn(Mode mode) throws InterruptedException {
    try (McpClient client = McpClient.start(mode, Map.of())) {
      for (String line :
          List.of(
              "",
              "  \r",
              "not json",
              "[]",
              "[{\"jsonrpc\":\"2.0\",\"id\":\"a\",\"method\":\"ping\"},{\"jsonrpc\":\"2.0\",\"method\":\"note\"}]")) {
        client.write(line);
      }
      assertThat(Json.at(client.nextOther(), "error", "code")).isEqualTo(-32700);
      assertThat(Json.at(client.nextOther(), "error", "code")).isEqualTo(-32600);
      assertThat(Json.list(client.nextOther())).hasSize(1);
      client.write(
          "{\"jsonrpc\":\"2.0\",\"id\":\"deep\",\"method\":\"ping\",\"params\":"
              + "[".repeat(100_000));
      assertThat(Json.write(client.response("deep"))).contains("nested more than");
      client.write(
          "{\"method\":\"ping\",\"params\":{\"x\":\""
              + "x".repeat(40 << 20)
              + "\"},\"jsonrpc\":\"2.0\",\"id\":\"huge\"}");
      assertThat(Json.write(client.response("huge"))).contains("limit of 16 MB");
      assertThat(Json.at(client.request("resources/list", Map.of()), "error", "code"))
          .isEqualTo(-32601);
      assertThat(Json.write(client.request("tools/call", Map.of("name", "run_qeury"))))
          .contains("-32602", "Closest: run_query");
      assertThat(client.query("select 1").status()).isEqualTo("1 row · demo/main (sample data)");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"tools/list", "prompts/list"})
  void bothRevisionsListTheSameAndRefuseACursor(String method) {
    try (McpClient client = McpClient.start(Mode.IN_PROCESS, Map.of())) {
      String member = method.substring(0, method.indexOf('/'));
      assertThat(Json.list(Json.at(client.request(method, Map.of()), "result", member)))
          .isNotEmpty()
          .isEqualTo(Json.at(client.request(method, modern("2026-07-28")), "result", member));
      for (Object params :
          List.of(Map.of("cursor", "bad"), modern("2026-07-28", "cursor", "bad"))) {
        assertThat(Json.at(client.request(method, params), "error", "code")).isEqualTo(-32602);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void paramsAreReadAlikeInBothRevisions(boolean modern) {
    try (McpClient client = McpClient.start(Mode.IN_PROCESS, Map.of())) {
      BiFunction<String, Object, Map<String, Object>> ask =
          (name, arguments) -> {
            Object[] params = {"name", name, "arguments", arguments};
            return client.request(
                name.equals("tune_query") ? "prompts/get" : "tools/call",
                modern ? modern("2026-07-28", params) : Json.object(params));
          };
      assertThat(
              Answer.of(ask.apply("run_query", "{\"query\":\"select 7\",\"database\":null}"))
                  .cell())
          .isEqualTo("7");
      // As a double, this would be a whole number.
      Answer.of(
              ask.apply(
                  "run_query",
                  Map.of(
                      "query", "select 7", "max_rows", new BigDecimal("1.00000000000000000001"))))
          .error(ErrorKind.INVALID_ARGUMENT);
      assertThat(Json.write(ask.apply("tune_query", Map.of("query", "select 42"))))
          .contains("\"type\":\"text\"", "select 42");
      assertThat(
              List.of(
                  ask.apply("run_qeury", null),
                  ask.apply("run_query", "{"),
                  ask.apply("run_query", List.of()),
                  ask.apply("tune_query", List.of(1)),
                  ask.apply("tune_query", Map.of("query", " "))))
          .allSatisfy(response -> assertThat(Json.at(response, "error", "code")).isEqualTo(-32602));
    }
  }

  @Test
  void millionsOfEmptyArraysAreRefusedInASmallHeapAndTheNextCallWorks() {
    try (McpClient client = McpClient.start(Mode.JAR, Map.of())) {
      List<Object> arrays = Collections.nCopies((14 << 20) / 3, List.of());
      Map<String, Object> arguments = Map.of("tables", arrays);
      for (Object sent :
          List.of(arguments, Json.write(arguments), Map.of("tables", Json.write(arrays)))) {
        assertThat(
                Json.text(
                    Json.at(
                        client.request(
                            "tools/call", Map.of("name", "describe_table", "arguments", sent)),
                        "error",
                        "message")))
            .contains("limit of 250000 JSON values");
      }
      assertThat(client.query("select 1").cell()).isEqualTo("1");
    }
  }

  @Test
  void theToolListDoesNotWaitForJacksonsMapper(@TempDir Path folder) throws IOException {
    List<String> command =
        List.of(Jar.JAVA, "-Xlog:class+load:file=classes", "-jar", Jar.PATH.toString());
    try (McpClient client =
        McpClient.spawn(Jar.with(Map.of(), command).directory(folder.toFile()))) {
      assertThat(
              Json.map(Json.at(client.request("initialize", Map.of()), "result", "capabilities")))
          .containsOnlyKeys("tools", "prompts");
      client.request("tools/list", Map.of());
      client.query("select 1").ok();
    }
    assertThat(
            Files.readAllLines(folder.resolve("classes")).stream()
                .takeWhile(line -> !line.contains("mcpdb.cli.WarmUp ")))
        .anyMatch(line -> line.contains("$ListToolsResult "))
        .noneMatch(line -> line.contains("databind.DeserializationConfig "));
  }

  @Test
  void argumentsAreReadAsClientsSendThem() {
    try (McpClient client = McpClient.start(Mode.IN_PROCESS, Map.of("DB_MAX_ROWS", "150"))) {
      for (Object rows : List.of(5, "5", new BigDecimal("5.0"))) {
        assertThat(
                client
                    .call(
                        "run_query",
                        "query",
                        "select * from orders",
                        "max_rows",
                        rows,
                        "database",
                        "")
                    .rows())
            .hasSize(5);
      }
      assertThat(
              client.call("run_query", "query", "select * from orders", "max_rows", "1e30").rows())
          .hasSize(150);
      for (Object tables :
          List.of("orders", List.of("orders"), "[\"orders\"]", "[orders]", "main.ORDERS")) {
        assertThat(client.call("describe_table", "tables", tables).ok()).startsWith("table orders");
      }
      assertThat(client.call("describe_table", "tables", List.of("ordres", "product")).ok())
          .contains("Closest: orders", "table product");
      assertThat(
              client
                  .call("run_query", "query", "select 1", "max_row", 1)
                  .error(ErrorKind.INVALID_ARGUMENT))
          .contains("Closest: max_rows");
      for (Object rows : List.of(0, "many", "1.5", "1e-999999999")) {
        client
            .call("run_query", "query", "select 1", "max_rows", rows)
            .error(ErrorKind.INVALID_ARGUMENT);
      }
      assertThat(client.call("run_query").error(ErrorKind.INVALID_ARGUMENT))
          .contains("needs query");
      assertThat(client.call("list_tables", "connection", "dmeo").error(ErrorKind.NOT_FOUND))
          .contains("Closest: demo");
    }
  }

  @Test
  void aLongCallReportsProgressAndHoldsNoOtherUp() throws InterruptedException {
    try (McpClient client = McpClient.start(Mode.JAR, Map.of())) {
      long slow =
          client.send(
              "tools/call",
              Json.object(
                  "name",
                  "run_query",
                  "arguments",
                  Map.of("query", ENDLESS),
                  "_meta",
                  Map.of("progressToken", "p")));
      assertThat(Json.write(client.nextOther()))
          .contains("notifications/progress", "\"progressToken\":\"p\"");
      client.query("select 1").ok();
      assertThat(client.isAnswered(slow)).isFalse();
      client.cancel(slow);
    }
  }

  @Test
  void pipedRequestsAreAnsweredBeforeTheProcessEnds() {
    String call =
        "{\"jsonrpc\":\"2.0\",\"id\":%d,\"method\":\"tools/call\",\"params\":{\"name\":\"list_tables\"}}";
    Run run =
        Run.of(Jar.process(Map.of()), "\uFEFF" + call.formatted(1) + "\r\n" + call.formatted(2));
    assertThat(run.out().lines()).hasSize(2).allMatch(line -> line.contains("用户信息表"));
    assertThat(List.of(run.status(), run.err())).containsExactly(0, "");
  }

  @Test
  void eachPromptIsAGuideThroughTheTools() {
    try (McpClient client = McpClient.start(Mode.IN_PROCESS, Map.of())) {
      assertThat(Json.list(Json.at(client.request("prompts/list", Map.of()), "result", "prompts")))
          .extracting(prompt -> Json.text(Json.at(prompt, "name")))
          .containsExactly("explore_data", "tune_query", "triage_incident");
      assertThat(
              Json.write(
                  client.request(
                      "prompts/get",
                      Map.of("name", "tune_query", "arguments", Map.of("query", "select 42")))))
          .contains("explain_query", "select 42");
      assertThat(
              Json.at(client.request("prompts/get", Map.of("name", "tune_query")), "error", "code"))
          .isEqualTo(-32602);
    }
  }

  @Test
  void theOfficialTypeScriptClientsListAndCallTheTools() throws IOException {
    Path script =
        NodePackages.install(
                "@modelcontextprotocol/sdk@1.32.3", "@modelcontextprotocol/client@2.6.0")
            .resolve("official-clients.mjs");
    Files.copy(
        Path.of("src/test/resources/official-clients.mjs"),
        script,
        StandardCopyOption.REPLACE_EXISTING);
    Run run =
        Run.of(
            Jar.with(Map.of(), List.of("node", script.toString(), Jar.JAVA, Jar.PATH.toString()))
                .directory(script.getParent().toFile()),
            "");
    assertThat(run.out().lines())
        .as(run.err())
        .containsExactly(
            "classic: 18 tools, 3 prompts, 3000", "modern 2026-07-28: 18 tools, 3 prompts, 3000");
  }
}
