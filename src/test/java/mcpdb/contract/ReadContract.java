package mcpdb.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import mcpdb.domain.call.Limits;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.json.Json;
import mcpdb.testing.Answer;
import mcpdb.testing.LocalServer;
import mcpdb.testing.McpClient;
import mcpdb.testing.McpClient.Mode;
import mcpdb.testing.Request;
import mcpdb.testing.Urls;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Browsing, reading, refusing and diagnosing. */
public interface ReadContract extends Contract {
  @ParameterizedTest
  @EnumSource
  default void aTableIsListedFoundDescribedAndSampled(Mode mode) {
    McpClient client = client(mode);
    String people = database().people();
    assertThat(client.call("list_connections", "check", true).ok()).contains("reachable");
    assertThat(client.call("list_databases").rows()).isNotEmpty();
    assertThat(client.call("list_tables").ok()).contains(people);
    assertThat(client.call("search_schema", "text", "People").rows().get(0)).contains(people);
    assertThat(client.call("describe_table", "tables", people).ok()).contains(people);
    assertThat(client.call("sample_table", "table", people).ok()).contains("Ada");
    assertThat(client.call("sample_table", "table", people, "profile", true).ok())
        .contains("distinct", "Ada");
    assertThat(client.call(database().smallRead()).ok()).contains("Ada", " · default");
  }

  @ParameterizedTest
  @EnumSource
  default void aMisspeltTableComesBackWithTheRealOne(Mode mode) {
    String people = database().people();
    assertThat(
            client(mode)
                .call("describe_table", "tables", people.replace("eo", "oe"))
                .error(ErrorKind.NOT_FOUND))
        .contains("Closest: " + people);
  }

  @ParameterizedTest
  @EnumSource
  default void aMillionRowsGiveACappedReplyThatSaysSo(Mode mode) {
    Answer answer = client(mode).call(database().bigRead());
    assertThat(answer.ok()).contains("more rows exist");
    assertThat(answer.bytes()).isLessThanOrEqualTo(Limits.DEFAULT.maxReplyBytes());
  }

  @ParameterizedTest
  @EnumSource
  default void writesAreRefusedAndChangeNothing(Mode mode) {
    Object before = database().fingerprint();
    assertThat(database().writes())
        .isNotEmpty()
        .allSatisfy(write -> client(mode).call(write).error(ErrorKind.REFUSED));
    assertThat(database().fingerprint()).isEqualTo(before);
  }

  @Test
  default void aWriteThatGetsPastLayerOneChangesNothing() {
    Object before = database().fingerprint();
    database().writePastLayerOne();
    assertThat(database().fingerprint()).isEqualTo(before);
  }

  @Test
  default void anotherFamilysToolNamesTheOnesThatFit() {
    String fitting = database().smallRead().tool();
    Request other =
        fitting.equals("run_query")
            ? Request.of("redis_command", "command", "PING")
            : Request.query("select 1");
    assertThat(client().call(other).error(ErrorKind.WRONG_ENGINE)).contains(fitting);
  }

  @Test
  default void everyTopicIsDiagnosedForAnAdministrator() {
    assertEveryTopicRuns(client());
  }

  @Test
  default void anAccountThatCanOnlyReadBrowsesAndDiagnoses() {
    assumeTrue(database().readerUrl().isPresent(), "the test server has no accounts");
    try (McpClient reader = McpClient.on(database().readerUrl().get())) {
      assertThat(reader.call("list_tables").ok()).contains(database().people());
      assertThat(reader.call("describe_table", "tables", database().people()).ok())
          .contains(database().people());
      assertThat(reader.call(database().smallRead()).ok()).contains("Ada");
      assertEveryTopicRuns(reader);
    }
  }

  private static void assertEveryTopicRuns(McpClient client) {
    for (String topic :
        List.of(
            "overview",
            "activity",
            "locks",
            "slow_queries",
            "indexes",
            "storage",
            "replication",
            "settings")) {
      Answer answer = client.call("diagnose", "topic", topic);
      assertThat(answer.status()).startsWith(topic + ": ");
      assertThat(answer.text().contains("NOT CHECKED") && answer.status().contains("nothing found"))
          .as(answer.text())
          .isFalse();
    }
  }

  @Test
  default void aWrongPasswordAndAClosedPortAreNamedWithoutWaitingForTheLimit() {
    ConnectionTarget target = Urls.target(database().url());
    assumeTrue(!target.isFile(), "a file has no port or login");
    Map<String, String> settings =
        new HashMap<>(
            Map.of(
                "DB_CONNECT_TIMEOUT_MS",
                "600000",
                "DB_URL",
                Urls.withAddress(database().url(), "127.0.0.1:" + LocalServer.freePort())));
    database()
        .readerUrl()
        .ifPresent(
            url ->
                settings.putAll(
                    Map.of("DB_URL_WRONG", url, "DB_PASSWORD_WRONG", "not-the-Passw0rd")));
    try (McpClient client = McpClient.start(Mode.JAR, settings)) {
      assertThat(client.call(database().smallRead()).error(ErrorKind.CANNOT_CONNECT))
          .contains("port", "refused");
      if (database().readerUrl().isPresent()) {
        assertThat(
                client
                    .call("use_connection", "connection", "wrong")
                    .error(ErrorKind.CANNOT_CONNECT))
            .contains("login")
            .contains("DB_PASSWORD_<NAME>")
            .doesNotContain("Passw0rd");
      }
    }
  }

  @Test
  default void halfACharacterIsRefusedAndNotSentAsAQuestionMark() {
    Request read = database().smallRead();
    String argument = read.arguments().keySet().iterator().next();
    client()
        .write(
            "{\"jsonrpc\":\"2.0\",\"id\":-1,\"method\":\"tools/call\",\"params\":"
                + Json.write(
                        Map.of(
                            "name",
                            read.tool(),
                            "arguments",
                            read.with(argument, "select 'HALF'").arguments()))
                    .replace("HALF", "\\ud83d")
                + "}");
    assertThat(client().answer(-1).error(ErrorKind.REFUSED)).contains(argument, "surrogate");
  }
}
