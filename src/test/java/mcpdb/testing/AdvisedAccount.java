package mcpdb.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.health.Topic;
import mcpdb.json.Json;
import org.assertj.core.api.SoftAssertions;

/**
 * Runs every tool through an account, on a database that holds {@code customer} and {@code orders}.
 */
public final class AdvisedAccount {
  /**
   * MySQL's TRIGGER and EVENT are left out of the account, since they also allow creating those.
   */
  private static final String FOR_WANT_OF_A_RIGHT =
      "NOT CHECKED|not fully checked|account lacks (?!TRIGGER|EVENT)|monitor privilege|not checked(?!: this account lacks (TRIGGER|EVENT))";

  private AdvisedAccount() {}

  /**
   * Fails too if a tool that serves the engine is left out, or doctor does not call the account
   * read-only.
   *
   * @param admin the URL of an administrator, which calls may name as the connection {@code admin}
   * @param reader the account's URL
   * @param own calls of the tools that take the engine's own terms, each with a part of its answer
   */
  public static void assertServesEveryTool(String admin, String reader, Map<Request, String> own) {
    Map<Request, String> calls = new LinkedHashMap<>(own);
    calls.put(Request.of("list_connections", "check", true), "reachable");
    calls.put(Request.of("list_databases"), "");
    calls.put(Request.of("list_tables"), "orders");
    calls.put(Request.of("search_schema", "text", "name"), "customer");
    calls.put(Request.of("describe_table", "tables", List.of("customer", "orders")), "name");
    calls.put(Request.of("sample_table", "table", "customer"), "Ada");
    calls.put(Request.of("sample_table", "table", "customer", "profile", true), "Ada");
    calls.put(Request.of("diagnose", "seconds", 1), "overview: ");
    for (Topic topic : Topic.values()) {
      calls.put(Request.of("diagnose", "topic", topic.label()), topic.label() + ": ");
    }
    try (McpClient client =
        McpClient.start(
            McpClient.Mode.IN_PROCESS,
            Map.of("DB_URL", reader, "DB_URL_ADMIN", admin, "DB_QUERY_TIMEOUT_MS", "110000"))) {
      String database = Urls.target(reader).database();
      calls.put(
          Request.of(
              "use_database",
              "database",
              database.isEmpty() ? client.call("list_databases").cell() : database),
          "");
      calls.put(Request.of("use_connection", "connection", "default"), "");
      calls.put(Request.of("connect", "url", reader), "");
      SoftAssertions.assertSoftly(
          softly -> {
            calls.forEach(
                (request, part) -> {
                  Answer answer = client.call(request);

                  softly
                      .assertThat(answer.isError())
                      .as("%s: %s", request, answer.text())
                      .isFalse();
                  softly
                      .assertThat(answer.text())
                      .as("%s", request)
                      .contains(part)
                      .doesNotContainPattern(FOR_WANT_OF_A_RIGHT);
                });
          });
      assertOthersAreForOtherEngines(client, calls.keySet());
    }
    Run doctor = Run.jar(Map.of("DB_URL", reader), "doctor", "--strict");
    assertThat(doctor.status() + doctor.out()).startsWith("0").contains(": read-only\n");
  }

  private static void assertOthersAreForOtherEngines(McpClient client, Set<Request> made) {
    for (Object tool :
        Json.list(Json.at(client.request("tools/list", Map.of()), "result", "tools"))) {
      String name = Json.text(Json.at(tool, "name"));
      if (made.stream().noneMatch(request -> request.tool().equals(name))) {
        Map<String, Object> arguments = new LinkedHashMap<>();
        Json.list(Json.at(tool, "inputSchema", "required"))
            .forEach(required -> arguments.put(Json.text(required), "[{}]"));
        client.call(new Request(name, arguments)).error(ErrorKind.WRONG_ENGINE);
      }
    }
  }
}
