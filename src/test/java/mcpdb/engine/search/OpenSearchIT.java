package mcpdb.engine.search;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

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
    } finally {
      database().admin("DELETE", "/_data_stream/events", "");
    }
  }
}
