package mcpdb.engine.search;

import static mcpdb.engine.search.MaskedIndices.MARKER;
import static mcpdb.engine.search.SearchDatabase.search;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mcpdb.contract.Contract;
import mcpdb.domain.error.ErrorKind;
import mcpdb.json.Json;
import mcpdb.testing.Answer;
import mcpdb.testing.McpClient;
import mcpdb.testing.Request;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The operator's rules, the credential stores and the guard on names. */
interface MaskContract extends Contract {
  long SEED = Long.getLong("seed", 20_240_613);

  @Override
  SearchDatabase database();

  private static Stream<String> leaks(McpClient client) {
    return MaskedIndices.anyReads(new Random(SEED)).stream()
        .map(read -> read + " gave " + client.call(read).text())
        .filter(MARKER.asPredicate());
  }

  @Test
  default void noReadShowsAProtectedValueAndOtherReadsAreUnchanged(@TempDir Path folder)
      throws IOException {
    Path log = folder.resolve("calls.log");
    try (MaskedIndices indices = new MaskedIndices(database());
        McpClient open = indices.client(Map.of())) {
      try (McpClient ruled =
          indices.client(
              Map.of(
                  "DB_MASK",
                  MaskedIndices.MASK,
                  "DB_HIDE",
                  MaskedIndices.HIDE,
                  "DB_LOG_FILE",
                  log.toString(),
                  "DB_LOG_FORMAT",
                  "json"))) {
        assertThat(leaks(ruled)).as("seed " + SEED).isEmpty();
        for (Request read : MaskedIndices.plainReads(new Random(SEED))) {
          Answer expected = open.call(read);
          Answer actual = ruled.call(read);
          assertThat(actual.isError())
              .as(read + " gave " + actual.text())
              .isEqualTo(expected.isError());
          assertThat(hits(actual)).as(read.toString()).isEqualTo(hits(expected));
        }
      }
      assertThat(Files.readString(log)).contains("m-clients").doesNotContainPattern(MARKER);
    }
  }

  private static List<String> hits(Answer answer) {
    return Pattern.compile("\"(_id|key|doc_count|city|zip|name|price)\":[^,}]+|total \\d+")
        .matcher(answer.text())
        .results()
        .map(MatchResult::group)
        .toList();
  }

  @Test
  default void theSearchForMarkersCatchesAMaskThatMissesOnePlace() {
    try (MaskedIndices indices = new MaskedIndices(database())) {
      for (Map<String, String> broken :
          List.of(
              Map.of(
                  "DB_MASK",
                  MaskedIndices.MASK.replace("pets.chip", "pets.ship"),
                  "DB_HIDE",
                  MaskedIndices.HIDE),
              Map.of("DB_MASK", MaskedIndices.MASK))) {
        try (McpClient client = indices.client(broken)) {
          assertThat(leaks(client).findFirst()).isPresent();
        }
      }
    }
  }

  @Test
  default void maskedValuesAreReplacedAndNamedAndTheRestStaysAsItIs() {
    try (MaskedIndices indices = new MaskedIndices(database());
        McpClient client = indices.ruled()) {
      Answer all = client.call(search("m-second,m-orders", ""));
      assertThat(all.ok())
          .contains(
              "\"price\":1.10,\"email\":\"***\",\"ssn\":[\"***\",null],\"pin\":\"***\"",
              "{\"name\":\"Bo\",\"city\":\"Rome\",\"email\":null,\"home.street\":\"***\",\"card.number\":\"***\",\"home.zip\":\"2\"}",
              "{\"chip\":\"***\",\"sort\":\"cat\"}",
              "shop@example.org");
      assertThat(all.status()).contains("masked: email, ssn", "pets.chip");
      assertThat(client.call("sample_table", "table", "m-second", "profile", true).status())
          .contains("masked: ", "email");
      assertThat(client.call("describe_table", "tables", "m-second").ok())
          .contains("contact alias masked", "everything keyword masked", "city keyword\n");
      String cluster = client.call("list_databases").cell();
      assertThat(client.call(search("m-second", "").with("database", cluster)).ok())
          .doesNotContainPattern(MARKER);
    }
  }

  @Test
  default void whatWouldRevealAMaskedValueBitByBitIsRefused() {
    List<String> queries = new ArrayList<>();
    Stream.of("email", "email.raw", "contact", "everything", "card.number", "em*")
        .map(MaskedIndices::queriesOn)
        .forEach(queries::addAll);
    queries.addAll(
        """
        {"query_string":{"query":"zq*"}}
        {"simple_query_string":{"query":"zq*","fields":[]}}
        {"multi_match":{"query":"a"}}
        {"more_like_this":{"like":"a"}}
        {"query_string":{"query":"a^2e\\\\mail :zq*","default_field":"name"}}
        {"query_string":{"query":"\\\\u0065mail:zq*","default_field":"name"}}
        {"query_string":{"query":"_exists_:email.raw","default_field":"name"}}
        {"query_string":{"query":"a","fields":["em"],"quote_field_suffix":"ail"}}
        {"terms":{"city":{"index":"m-second","id":"1","path":"home"}}}
        {"script":{"script":"true"}}"""
            .lines()
            .toList());
    List<String> bodies = new ArrayList<>();
    queries.forEach(query -> bodies.add("{\"query\":" + query + "}"));
    bodies.add("{\"query\":" + MaskedIndices.wrapped(queries.get(0)) + "}");
    bodies.addAll(
        """
        {"sort":"pin"}
        {"aggs":{"a":{"max":{"field":"pin"}}}}
        {"aggs":{"a":{"filters":{"filters":{"bucket_script":{"script":{"script":"true"}}}}}}}
        {"aggs":{"a":{"significant_text":{"field":"name","source_fields":["home"]}}}}
        {"runtime_mappings":{"home.ssn":{"type":"keyword"}}}
        {"script_fields":{"a":{"script":"1"}}}"""
            .lines()
            .toList());
    try (MaskedIndices indices = new MaskedIndices(database());
        McpClient client = indices.ruled()) {
      for (String body : bodies) {
        assertThat(client.call(search("m-second", body)).text())
            .as(body)
            .startsWith(ErrorKind.REFUSED.label())
            .contains("masked");
      }
      assertThat(client.call(search("m-narrow", "")).error(ErrorKind.REFUSED)).contains("by name");
      assertThat(
              client
                  .call(search("m-orders", "{\"query\":{\"prefix\":{\"email\":\"shop\"}}}"))
                  .status())
          .contains("total 1");
    }
  }

  @Test
  default void aHiddenIndexIsAnsweredAsAnAbsentOne() {
    try (MaskedIndices indices = new MaskedIndices(database());
        McpClient client = indices.ruled()) {
      for (String name :
          List.of("m-payroll", "m-zq1-wages", "m-pay*", "m-orders,m-payroll", "<m-payroll>")) {
        assertThat(client.call(search(name, "")).error(ErrorKind.NOT_FOUND))
            .contains("no index, alias or data stream matches");
      }
      client
          .call(
              search(
                  "people",
                  "{\"query\":{\"terms\":{\"name\":{\"index\":\"m-payroll\",\"id\":\"1\",\"path\":\"city\"}}}}"))
          .error(ErrorKind.NOT_FOUND);
      assertThat(client.call(search("m-all", "")).status()).contains("total 2");
      assertThat(client.call(search("m-*", "")).status()).contains("total 3");
      assertThat(client.call("list_tables", "pattern", "m-*").ok())
          .contains("m-all")
          .doesNotContain("payroll");
    }
  }

  @Test
  default void aPatternOverMoreNamesThanARequestHoldsStillLeavesOutAHiddenIndex() {
    try (MaskedIndices indices = new MaskedIndices(database());
        McpClient client = indices.ruled()) {
      String aliases =
          Json.write(
              IntStream.range(0, 40).mapToObj(i -> "m-long-" + "x".repeat(100) + i).toList());
      database()
          .admin(
              "POST",
              "/_aliases",
              "{\"actions\":[{\"add\":{\"index\":\"m-orders\",\"aliases\":" + aliases + "}}]}");
      assertThat(client.call(search("m-*", "")).ok())
          .contains("total 3")
          .doesNotContainPattern(MARKER);
    }
  }

  @Test
  default void aCredentialStoreIsNeverReadUnderAnyName() {
    database().create(".opendistro_security", "{}");
    try (McpClient client =
        McpClient.start(
            McpClient.Mode.IN_PROCESS, Map.of("DB_URL", database().url(), "DB_MASK", "none"))) {
      database().admin("PUT", "/.opendistro_security/_doc/1?refresh=true", "{\"hash\":\"zq1\"}");
      database().admin("PUT", "/.opendistro_security/_alias/logins", "");
      String lookup =
          "{\"terms\":{\"name.raw\":{\"index\":\"logins\",\"id\":\"1\",\"path\":\"hash\"}}}";
      for (Request read :
          List.of(
              search(".opendistro_security", ""),
              search(".opendistro_s*", ""),
              search("logins", ""),
              search("<logins>", ""),
              Request.of("sample_table", "table", "logins"),
              Request.of("explain_query", "table", "people", "query", "{\"query\":" + lookup + "}"),
              search("people", "{\"query\":" + MaskedIndices.wrapped(lookup) + "}"))) {
        assertThat(client.call(read).error(ErrorKind.REFUSED)).contains("credentials");
      }
      assertThat(client.call(search("people,log*", "")).ok())
          .contains("Ada", "credential stores are left out")
          .doesNotContain("zq1");
    } finally {
      database().admin("DELETE", "/.opendistro_security", "");
    }
  }

  @Test
  default void withoutRulesASearchOfAKnownIndexIsOneRequest(@TempDir Path folder)
      throws IOException {
    Path log = folder.resolve("calls.log");
    try (McpClient client =
        McpClient.start(
            McpClient.Mode.IN_PROCESS,
            Map.of(
                "DB_URL",
                database().url(),
                "DB_LOG_FILE",
                log.toString(),
                "DB_LOG_FORMAT",
                "json"))) {
      for (int i = 0; i < 3; i++) {
        assertThat(client.call(search("people", "")).ok()).contains("Ada");
      }
    }
    assertThat(Files.readAllLines(log))
        .filteredOn(line -> line.contains("/_search"))
        .hasSize(3)
        .filteredOn(line -> line.contains("_resolve"))
        .hasSize(1);
  }

  @Test
  default void aFieldNamedLikeACredentialIsGuardedWhereverItsValuesShow() {
    database().create("apps", "{}");
    try (McpClient lifted =
        McpClient.start(
            McpClient.Mode.IN_PROCESS, Map.of("DB_URL", database().url(), "DB_MASK", "none"))) {
      database()
          .admin(
              "PUT",
              "/apps/_doc/1?refresh=true",
              "{\"app\":\"mail\",\"api_key\":\"zq1\",\"oauth\":{\"access_token\":[\"zq2\"]}}");
      for (String body :
          """
          {}
          {"_source":false,"fields":["*"]}
          {"_source":false,"docvalue_fields":["api_key.keyword"]}
          {"_source":false,"sort":"api_key.keyword"}
          {"_source":false,"query":{"prefix":{"api_key":"z"}},"highlight":{"fields":{"api_key":{}}}}
          {"size":0,"aggs":{"a":{"terms":{"field":"api_key.keyword"}}}}
          {"size":0,"aggs":{"a":{"terms":{"field":"app.keyword"},"aggs":{"b":{"terms":{"field":"oauth.access_token.keyword"}}}}}}
          {"size":0,"aggs":{"a":{"composite":{"sources":[{"b":{"terms":{"field":"api_key.keyword"}}}]}}}}
          {"size":0,"aggs":{"a":{"top_hits":{"_source":false,"fields":["api_key"]}}}}"""
              .lines()
              .toList()) {
        Answer guarded = client().call(search("apps", body));
        assertThat(guarded.ok()).as(body).contains("***").doesNotContainPattern(MARKER);
        assertThat(guarded.status()).as(body).contains("masked: ");
        assertThat(lifted.call(search("apps", body)).ok()).containsPattern(MARKER);
      }
    } finally {
      database().admin("DELETE", "/apps", "");
    }
  }

  @Test
  default void anotherClientsSearchShowsNoPasswordAndUnderRulesNoValue() {
    String body =
        "{\"post_filter\":{\"terms\":{\"k\":[\"zq1\",\"postgres://app:hunter2@db/x\"]}},\"aggs\":{\"a\":{\"filter\":"
            + SearchDatabase.slowQuery()
            + "}}}";
    long slow = client().send(search("big", body));
    try (McpClient ruled =
        McpClient.start(
            McpClient.Mode.IN_PROCESS,
            Map.of("DB_URL", database().url(), "DB_MASK", "people.age"))) {
      await().until(() -> database().slowReadsRunning().orElseThrow() > 0);
      assertThat(client().call("diagnose", "topic", "activity").ok())
          .contains("zq1", "app:***@db")
          .doesNotContain("hunter2");
      assertThat(ruled.call("diagnose", "topic", "activity").ok())
          .contains("indices[big]")
          .doesNotContain("zq1");
    } finally {
      client().cancel(slow);
    }
    await().until(() -> database().slowReadsRunning().orElseThrow() == 0);
  }
}
