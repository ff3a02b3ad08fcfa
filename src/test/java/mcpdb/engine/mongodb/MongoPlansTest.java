package mcpdb.engine.mongodb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Set;
import mcpdb.domain.plan.Plan;
import mcpdb.domain.plan.PlanNode;
import mcpdb.domain.plan.PlanNode.Trait;
import mcpdb.json.JsonTrees;
import mcpdb.testing.Calls;
import mcpdb.testing.Plans;
import org.junit.jupiter.api.Test;

/** The replies are those of MongoDB 8, without the members that no step is built from. */
class MongoPlansTest {
  private static final double ESTIMATE = 40;

  private static String recorded(String name) {
    return Plans.recorded("mongodb/" + name + ".json");
  }

  private static Plan plan(String name, String collection, String query) {
    JsonNode entry = JsonTrees.parse("{\"name\":\"" + collection + "\",\"type\":\"collection\"}");
    return MongoPlans.read(
        JsonTrees.parse(recorded(name)),
        Query.any(collection, query),
        CollectionInfo.of(entry),
        fields -> ESTIMATE);
  }

  private static List<PlanNode> steps(String name, String collection) {
    return plan(name, collection, "{}").roots().get(0).flatten().toList();
  }

  @Test
  void aScanBelowASortHasItsFilterAndAnEstimate() {
    assertThat(steps("sorted-scan", "orders"))
        .extracting(PlanNode::relation, PlanNode::detail, PlanNode::estimatedRows, PlanNode::traits)
        .containsExactly(
            tuple("", "{\"email\":-1,\"_id\":1} first 5", -1.0, Set.of(Trait.SORT)),
            tuple("orders", "{\"customer\":{\"$eq\":7}}", ESTIMATE, Set.of(Trait.FULL_SCAN)));
  }

  @Test
  void aFetchTellsHowManyDocumentsItsIndexLeft() {
    Plan plan = plan("wasteful-fetch", "orders", "{}");
    assertThat(plan.roots().get(0).flatten())
        .extracting(PlanNode::index, PlanNode::detail, PlanNode::actualRows, PlanNode::millis)
        .containsExactly(
            tuple("", "6667 examined {\"customer\":{\"$eq\":7}}", 4.0, 69.0),
            tuple("by_status", "status [1, 1]", 6667.0, 45.0));
    assertThat(plan.roots().get(0).examined()).isEqualTo(6667);
  }

  @Test
  void aFetchAlongAWholeIndexIsAFullScan() {
    assertThat(steps("whole-index", "orders").get(0).traits()).containsExactly(Trait.FULL_SCAN);
  }

  @Test
  void aScanThatALimitSoonEndedIsNoFullScan() {
    assertThat(plan("limited-scan", "orders", "{filter: {}, limit: 5}").roots().get(0).flatten())
        .extracting(PlanNode::traits)
        .containsExactly(Set.of(Trait.LIMIT), Set.of());
  }

  @Test
  void theSlotBasedEnginesFiguresReachTheirSteps() {
    assertThat(steps("slot-based-group", "orders"))
        .extracting(PlanNode::operation, PlanNode::actualRows)
        .containsExactly(tuple("GROUP", 3.0), tuple("COLLSCAN", 10.0));
  }

  @Test
  void aLookupIsAScanOfTheOtherCollectionUnlessItNamesAnIndex() {
    assertThat(steps("pipeline-lookup", "customers"))
        .extracting(PlanNode::operation, PlanNode::relation, PlanNode::detail, PlanNode::traits)
        .containsExactly(
            tuple("$sort", "", "{\"sortKey\":{\"o\":1}}", Set.of(Trait.SORT)),
            tuple(
                "$lookup",
                "orders",
                "20000 examined on customer",
                Set.of(Trait.FULL_SCAN, Trait.REPEATED)),
            tuple("COLLSCAN", "customers", "", Set.of(Trait.FULL_SCAN)));
    assertThat(steps("pushed-lookup", "customers").get(0))
        .extracting(PlanNode::relation, PlanNode::index, PlanNode::detail, PlanNode::traits)
        .containsExactly(
            "orders", "by_status", "IndexedLoopJoin on status", Set.of(Trait.REPEATED));
  }

  @Test
  void eachShardHasItsOwnSteps() {
    assertThat(steps("sharded-find", "orders"))
        .extracting(PlanNode::operation)
        .containsExactly("SINGLE_SHARD", "shard config", "SHARDING_FILTER", "COLLSCAN");
    assertThat(steps("sharded-pipeline", "orders"))
        .extracting(PlanNode::operation)
        .containsExactly("shard config", "SHARDING_FILTER", "COLLSCAN");
  }

  @Test
  void aViewsPlanNamesTheCollectionBehindIt() {
    CollectionInfo view =
        new CollectionInfo("recent", "view", JsonTrees.parse("{\"viewOn\":\"orders\"}"));
    Plan plan =
        MongoPlans.read(
            JsonTrees.parse(recorded("whole-index")),
            Query.any("recent", "{}"),
            view,
            fields -> -1);
    assertThat(plan.roots().get(0).relation()).isEqualTo("orders");
    assertThat(plan.findings()).singleElement().asString().contains("the same filter on orders");
  }

  @Test
  void aRunThatFailedIsNoPlanButAFilterThatLooksLikeOneIs() {
    JsonNode failed = JsonTrees.parse(recorded("failed-run"));
    assertThatThrownBy(() -> MongoPlans.checkExecuted(failed, Calls.started()))
        .hasMessage("can't $divide by zero [2]");
    JsonNode echoed = JsonTrees.parse("{\"command\":{\"filter\":{\"executionSuccess\":false}}}");
    assertThatCode(() -> MongoPlans.checkExecuted(echoed, Calls.started()))
        .doesNotThrowAnyException();
  }
}
