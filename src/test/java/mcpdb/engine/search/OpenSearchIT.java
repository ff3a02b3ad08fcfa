package mcpdb.engine.search;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import mcpdb.connection.TunnelCheck;
import mcpdb.domain.error.ErrorKind;
import mcpdb.testing.McpClient;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OpenSearchIT extends SearchContract {
  @Override
  public SearchDatabase database() {
    return SearchDatabase.OPENSEARCH;
  }

  /** Of the four test builds, only this one has data streams. */
  @Test
  void aDataStreamIsListedDescribedAndSearchedWithoutItsBackingIndices() {
    database()
        .admin(
            "PUT",
            "/_index_template/events",
            "{\"index_patterns\":[\"events\"],\"data_stream\":{},\"template\":{\"settings\":{\"number_of_replicas\":0}}}");
    database()
        .admin(
            "POST",
            "/events/_doc?refresh=true",
            "{\"@timestamp\":\"2024-03-01T00:00:00Z\",\"code\":7}");
    try {
      assertThat(client().call("list_tables").ok())
          .contains("events,data stream,1")
          .doesNotContain(".ds-");
      assertThat(client().call("describe_table", "tables", "events").ok())
          .contains("@timestamp date", "code long", "backing indices: .ds-events-");
      assertThat(client().call(SearchDatabase.search("events", "")).ok()).contains("\"code\":7");
      assertRulesOnAStreamHoldForItsBackingIndices();
    } finally {
      database().admin("DELETE", "/_data_stream/events", "");
    }
  }

  private void assertRulesOnAStreamHoldForItsBackingIndices() {
    String url = database().url();
    try (McpClient masked =
            McpClient.start(
                McpClient.Mode.IN_PROCESS, Map.of("DB_URL", url, "DB_MASK", "events.code"));
        McpClient hidden =
            McpClient.start(
                McpClient.Mode.IN_PROCESS, Map.of("DB_URL", url, "DB_HIDE", "events"))) {
      for (String name : List.of("events", "eve*", ".ds-events-000001", ".ds-eve*")) {
        assertThat(masked.call(SearchDatabase.search(name, "")).ok()).contains("\"code\":\"***\"");
        hidden.call(SearchDatabase.search(name, "")).error(ErrorKind.NOT_FOUND);
      }
    }
  }

  @Test
  void itIsReadThroughABastion(@TempDir Path folder) throws Exception {
    TunnelCheck.run(database(), folder);
  }
}
