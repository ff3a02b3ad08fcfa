package mcpdb.engine.search;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.Map;
import mcpdb.domain.health.Finding;
import mcpdb.domain.plan.Plan;
import mcpdb.domain.plan.PlanNode;
import mcpdb.json.JsonSlice;
import mcpdb.testing.Plans;
import mcpdb.validation.search.SearchBody;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Over trimmed responses of Elasticsearch 7.17 and 9.5 and OpenSearch 3.5. */
class SearchPlansTest {
  private static JsonSlice recorded(String name) {
    return JsonSlice.of(Plans.recorded("search/" + name + ".json"));
  }

  private static Plan profiled(JsonSlice response) {
    SearchBody body = SearchBody.check("");
    Search.Result result = Search.Result.of(new Response(200, response, List.of()), "some", body);
    SearchPlans plans = new SearchPlans("some", body);
    return plans.plan(plans.profiled(result), List.of());
  }

  private static Plan rewritten(String name, String body) {
    SearchPlans plans = new SearchPlans("some", SearchBody.check(body));
    return plans.plan(plans.rewritten(recorded(name).tree()), List.of());
  }

  @ParameterizedTest
  @CsvSource({"profile-elasticsearch7,4,0.286,0.736", "profile-opensearch,24,1.005,1.735"})
  void aProfileShowsTheSlowestShardWithItsSlowestStepsFirst(
      String name, double took, double fetching, double total) {
    Plan plan = profiled(recorded(name));
    PlanNode search = plan.roots().get(0);
    assertThat(search.actualRows()).isEqualTo(1);
    assertThat(search.millis()).isEqualTo(took);
    assertThat(search.detail()).isEqualTo("slowest of 2 shards:");
    assertThat(search.children()).extracting(PlanNode::relation).containsExactly("people[0]");
    PlanNode shard = search.children().get(0);
    assertThat(shard.millis()).isCloseTo(total, within(0.001));
    assertThat(shard.children())
        .extracting(PlanNode::operation)
        .containsExactly(
            "BooleanQuery", "GlobalOrdinalsStringTermsAggregator", "TermQuery", "fetch");
    assertThat(shard.children().get(3).millis()).isCloseTo(fetching, within(0.001));
    assertThat(shard.children().get(0).flatten().map(PlanNode::detail))
        .containsExactly("", "name:ada", "name.raw:*da");
    assertThat(plan.findings()).isEmpty();
  }

  @Test
  void aVectorSearchShowsTheStepThatRunsBeforeTheQuery() {
    assertThat(profiled(recorded("profile-knn")).roots().get(0).flatten().map(PlanNode::operation))
        .containsExactly("search", "shard", "DocAndScoreQuery", "KnnScoreDocQuery", "fetch");
  }

  @Test
  void aSlowStepIsNamedAndNotTheStepsThatHoldIt() {
    assertThat(profiled(recorded("profile-slow")).findings())
        .singleElement()
        .extracting(Finding::text)
        .asString()
        .matches("the slowest step, at \\d+ ms, is StringRareTermsAggregator rare");
  }

  @Test
  void theProfileOfASearchThatTimedOutIsMarkedAsPartial() {
    Map<String, JsonSlice> members = recorded("profile-knn").members();
    members.put("timed_out", JsonSlice.of("true"));
    Plan plan = profiled(JsonSlice.of(JsonSlice.object(members)));
    assertThat(plan.roots().get(0).detail()).isEqualTo("the count is a lower bound");
    assertThat(plan.findings())
        .extracting(Finding::text)
        .containsExactly("PARTIAL RESULTS: the search timed out");
  }

  @Test
  void indicesThatRewriteAQueryAlikeShareOneStep() {
    Plan plan = rewritten("rewritten", "{\"query\":{\"term\":{\"k\":\"a\"}}}");
    assertThat(plan.roots()).extracting(PlanNode::relation).containsExactly("4 indexes", "people");
    assertThat(plan.roots().get(0).detail()).isEqualTo("k:a");
    assertThat(plan.findings()).isEmpty();
  }

  @Test
  void aQueryThatOneIndexRejectsFailsWithItsReason() {
    assertThatThrownBy(() -> rewritten("invalid", ""))
        .hasMessageContaining("For input string: \"old\"")
        .hasMessageNotContaining("java.lang");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{\"query\":{\"wildcard\":{\"k\":{\"value\":\"*a\"}}}}|leading wildcard on k",
        "{\"query\":{\"bool\":{\"must\":[{\"regexp\":{\"k\":\".*a\"}}]}}}|leading wildcard on k",
        "{\"query\":{\"script\":{\"script\":\"true\"}}}|a script query",
        "{\"from\":1000}|rank 1000 hits",
        "{\"sort\":\"k\"}|only the query was examined",
        "{\"runtime_mappings\":{}}|count as unmapped"
      })
  void whatIsCostlyOrUnexaminedInTheBodyIsNamed(String body, String finding) {
    assertThat(rewritten("rewritten", body).findings())
        .singleElement()
        .extracting(Finding::text)
        .asString()
        .contains(finding);
  }
}
