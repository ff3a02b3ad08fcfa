package mcpdb.engine.search;

import static mcpdb.engine.search.SearchDatabase.search;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.util.List;
import mcpdb.contract.EngineContract;
import mcpdb.domain.error.ErrorKind;
import mcpdb.testing.Answer;
import mcpdb.testing.Request;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** What is particular to search engines, on each of the four. */
abstract class SearchContract extends EngineContract
    implements AccessContract, MaskContract, RoundTripsContract {
  @AfterAll
  final void stopServer() {
    database().stop();
  }

  private Answer found(String index, String body) {
    return client().call(search(index, body));
  }

  @Test
  void numbersKeepTheirDigitsAndSpellingBothWays() {
    assertThat(
            found(
                    "exact",
                    "{\"query\":{\"bool\":{\"filter\":{\"term\":{\"id\":9007199254740993}}}}}")
                .body())
        .isEqualTo("{\"_id\":\"1\",\"_source\":" + SearchDatabase.EXACT + "}");
    assertThat(client().call("sample_table", "table", "people").body())
        .contains("{\"_id\":\"2\",\"name\":\"李 Li\",\"age\":41,");
  }

  @Test
  void theTotalIsStatedAndMoreIsAnnouncedOnlyWhenItExists() {
    assertThat(found("big", "").status())
        .startsWith("10 rows")
        .contains("more rows exist", "total at least 10000");
    assertThat(found("big", "{\"size\":0,\"track_total_hits\":true}").status())
        .endsWith("total 1000000")
        .doesNotContain("more rows");
    assertThat(found("people", "{\"size\":1}").status()).contains("more rows exist", "total 2");
    for (String last :
        List.of(
            "{\"size\":2}",
            "{\"size\":1,\"from\":1}",
            "{\"size\":1,\"sort\":\"age\",\"search_after\":[36]}",
            "{\"size\":2,\"track_total_hits\":false}")) {
      assertThat(found("people", last).ok()).contains("Li").doesNotContain("more rows");
    }
    assertThat(found("people", "{\"size\":1,\"sort\":\"age\",\"search_after\":[0]}").status())
        .startsWith("1 row")
        .contains("more rows exist");
  }

  @Test
  void aggregationsComeInTheirOwnBlockABucketALine() {
    Answer answer =
        found(
            "people",
            """
        {"size":0,"aggs":{"city":{"terms":{"field":"address.city","size":1}},"oldest":{"max":{"field":"age"}},
         "pets":{"nested":{"path":"pets"},"aggs":{"kind":{"terms":{"field":"pets.kind"}}}}}}""");
    assertThat(answer.blocks()).hasSize(2);
    assertThat(answer.blocks().get(1).lines())
        .contains(
            "{\"oldest\":{\"value\":41.0}}",
            "{\"city\":{\"sum_other_doc_count\":1}}",
            "{\"city\":{\"key\":\"London\",\"doc_count\":1}}",
            "{\"pets>kind\":{\"key\":\"cat\",\"doc_count\":1}}");
    assertThat(answer.status()).contains("city has more buckets");
  }

  @Test
  void aMetricThatTheEngineHasRoundedSaysSo() {
    database()
        .create(
            "ids",
            "{\"properties\":{\"large\":{\"type\":\"long\"},\"small\":{\"type\":\"long\"}}}");
    try {
      database()
          .admin(
              "PUT",
              "/ids/_doc/1?refresh=true",
              "{\"large\":9007199254740993,\"small\":9007199254740991}");
      assertThat(
              found(
                      "ids",
                      "{\"aggs\":{\"a\":{\"max\":{\"field\":\"large\"}},\"b\":{\"max\":{\"field\":\"small\"}}}}")
                  .status())
          .contains("a is computed in doubles")
          .doesNotContain("b is");
    } finally {
      database().admin("DELETE", "/ids", "");
    }
  }

  @Test
  void aPageBeyondTheResultWindowIsToldAWayThatThisServerAllows() {
    assertThat(found("people", "{\"from\":10000}").error(ErrorKind.QUERY_FAILED))
        .contains("page with sort and search_after");
  }

  @Test
  void anEmptyResultSaysWhichFieldIsToBlame() {
    assertThat(found("people", "{\"query\":{\"term\":{\"adress.city\":\"London\"}}}").status())
        .contains("adress.city is not mapped", "Closest: address.city");
    assertThat(found("people", "{\"aggs\":{\"a\":{\"terms\":{\"field\":\"name.keyword\"}}}}").ok())
        .contains("name.keyword is not mapped");
    assertThat(found("people", "{\"query\":{\"term\":{\"name\":\"Ada\"}}}").status())
        .contains("name is analysed text");
    assertThat(found("people", "{\"query\":{\"term\":{\"pets.kind\":\"cat\"}}}").status())
        .contains("nested query");
    assertThat(found("people", "{\"query\":{\"term\":{\"age\":1}}}").status()).endsWith("total 0");
  }

  @Test
  void unknownNamesAndBadQueriesComeBackWithTheirCause() {
    assertThat(found("poeple", "").error(ErrorKind.NOT_FOUND)).contains("Closest: people");
    assertThat(found("nothing-*", "").error(ErrorKind.NOT_FOUND)).contains("nothing-*");
    assertThat(found("people", "{\"query\":{\"mach\":{}}}").error(ErrorKind.QUERY_FAILED))
        .contains("unknown query [mach]");
    assertThat(found("people", "{\"sort\":\"name\"}").error(ErrorKind.QUERY_FAILED))
        .contains("keyword field");
    String cluster = client().call("list_databases").cell();
    assertThat(client().call(database().smallRead().with("database", cluster)).ok())
        .contains("Ada");
    assertThat(client().call("use_database", "database", "people").error(ErrorKind.CANNOT_CONNECT))
        .contains("does not exist", cluster);
  }

  @Test
  void mappingsAreFlattenedAndAliasesAndPatternsDescribed() {
    assertThat(client().call("describe_table", "tables", "people").ok())
        .contains(
            "-- 用户信息表",
            "name text\n",
            "name.raw keyword ignore_above=256",
            "address.city keyword",
            "address.properties.type keyword",
            "pets nested",
            "pets.kind keyword",
            "dynamic: strict",
            database() == SearchDatabase.OPENSEARCH ? "age integer" : "nick keyword runtime");
    assertThat(client().call("search_schema", "text", "city").ok()).contains("address.city");
    assertThat(client().call("describe_table", "tables", List.of("big", "part-1*")).ok())
        .contains(
            "alias big (~1000000 rows)\n  k keyword",
            "pattern part-1* (~550000 rows)\n  k keyword");
  }

  @Test
  void aFailedShardOrATimeOutMarksEveryBlockAsPartial() {
    database().create("mixed", "{\"properties\":{\"age\":{\"type\":\"keyword\"}}}");
    try {
      database().admin("PUT", "/mixed/_doc/1?refresh=true", "{\"age\":\"old\"}");
      assertThat(
              found(
                      "people,mixed",
                      "{\"query\":{\"term\":{\"age\":\"old\"}},\"aggs\":{\"n\":{\"value_count\":{\"field\":\"age\"}}}}")
                  .blocks())
          .hasSize(2)
          .allSatisfy(
              block ->
                  assertThat(block).contains("PARTIAL RESULTS: 1 of 2 shards failed (people: "));
    } finally {
      database().admin("DELETE", "/mixed", "");
    }
    Answer late =
        found("part-0", "{\"timeout\":\"1ms\",\"query\":" + SearchDatabase.slowQuery() + "}");
    if (database() == SearchDatabase.OPENSEARCH && late.isError()) {
      // It fails a search whose time runs out before it starts to collect.
      late.error(ErrorKind.TIMED_OUT);
    } else {
      assertThat(late.status()).contains("PARTIAL RESULTS: the search timed out", "total at least");
    }
  }

  @Test
  void explainRunsTheSearchOnlyWithAnalyze() {
    String searches = "/people/_stats/search?filter_path=_all.total.search.query_total";
    Request explain =
        Request.of(
            "explain_query",
            "table",
            "people",
            "query",
            "{\"query\":{\"wildcard\":{\"name.raw\":\"*da\"}},\"aggs\":{\"city\":{\"terms\":{\"field\":\"address.city\"}}}}");
    String before = database().admin("GET", searches, "");
    assertThat(client().call(explain).ok())
        .contains("leading wildcard on name.raw", "name.raw:*da", "not run");
    assertThat(
            client()
                .call(explain.with("query", "{\"query\":{\"term\":{\"age\":\"old\"}}}"))
                .error(ErrorKind.QUERY_FAILED))
        .contains("old");
    assertThat(database().admin("GET", searches, "")).isEqualTo(before);
    assertThat(client().call(explain.with("analyze", true)).ok())
        .contains("search people (actual 1,", "shard people[0]", "Aggregator");
    assertThat(database().admin("GET", searches, "")).isNotEqualTo(before);
  }

  @Test
  void oneCallNamesAnUnassignedShardAndItsCause() {
    database()
        .admin(
            "PUT",
            "/stranded?wait_for_active_shards=0",
            "{\"settings\":{\"index.routing.allocation.require._name\":\"retired-node\"}}");
    database().admin("PUT", "/lonely", "{\"settings\":{\"number_of_replicas\":1}}");
    try {
      for (String topic : List.of("overview", "storage")) {
        Answer answer = client().call("diagnose", "topic", topic);
        assertThat(answer.ok())
            .contains(
                "CRITICAL: primary shard 0 of stranded is unassigned",
                "retired-node",
                "WARNING: replica shard 0 of lonely",
                "number_of_replicas");
        assertThat(answer.bytes()).isLessThan(2000);
      }
      assertThat(client().call("diagnose", "topic", "storage").ok())
          .contains("cluster red", "disk on ", "largest:", "part-");
      assertThat(found("people,stranded", "").status())
          .contains("PARTIAL RESULTS: 1 of 2 shards failed");
    } finally {
      database().admin("DELETE", "/stranded,lonely", "");
    }
  }

  @Test
  void activityShowsARunningSearchAndLocksShowBlocks() {
    long slow = client().send(database().slowRead().orElseThrow());
    try {
      await().until(() -> database().slowReadsRunning().orElseThrow() > 0);
      assertThat(client().call("diagnose", "topic", "activity").ok())
          .contains("indices[big]", "heap on ");
    } finally {
      client().cancel(slow);
    }
    await().until(() -> database().slowReadsRunning().orElseThrow() == 0);
    assertThat(client().call("diagnose", "topic", "locks").ok())
        .contains("index write (api)\" on part-0");
  }
}
