package mcpdb.engine.postgres;

import static mcpdb.testing.Plans.marked;
import static mcpdb.testing.Plans.recorded;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import mcpdb.advice.PlanText;
import mcpdb.domain.plan.PlanNode;
import mcpdb.domain.plan.PlanNode.Trait;
import org.junit.jupiter.api.Test;

class PostgresPlansTest {
  private static List<PlanNode> plan(String name) {
    return List.of(
        PostgresPlans.root(PostgresPlans.top(recorded("postgres/" + name + ".json")), Map.of()));
  }

  @Test
  void aPlanShowsEachStepsTableIndexConditionAndFigures() {
    assertThat(PlanText.lines(plan("join")))
        .containsExactly(
            "Limit (est 5, actual 5, 1 ms)",
            "  Sort (est 20, actual 5, 1 ms) by o.total DESC",
            "    Nested Loop (est 20, actual 20, 0.98 ms)",
            "      Seq Scan o (est 20, actual 20, 0.96 ms) filter (status = 'late'::text)",
            "      Index Scan c using customers_pkey (est 1, actual 1 x 20, 0.02 ms) on (id = o.customer_id)");
    assertThat(marked(plan("join"), Trait.SORT)).containsExactly("Sort");
    assertThat(marked(plan("join"), Trait.LIMIT)).containsExactly("Limit");
  }

  @Test
  void aWalkAlongAWholeIndexIsAFullScanAndALookUpIsNot() {
    assertThat(marked(plan("index"), Trait.FULL_SCAN)).containsExactly("Index Scan orders");
    assertThat(marked(plan("join"), Trait.FULL_SCAN)).containsExactly("Seq Scan o");
  }

  @Test
  void aParallelScanCountsTheRowsOfAllItsWorkers() {
    assertThat(PlanText.lines(plan("parallel")))
        .contains(
            "  Parallel Seq Scan orders (est 19, actual 20, 0.29 ms) filter (status = 'late'::text)");
  }

  @Test
  void aStepThatNeverRanClaimsNoRowsAndNoTime() {
    assertThat(PlanText.lines(plan("subplan")))
        .endsWith("  Aggregate (est 1)", "    Seq Scan o (est 200) filter (customer_id = c.id)");
    assertThat(marked(plan("subplan"), Trait.LIMIT)).containsExactly("Aggregate");
  }

  @Test
  void onlyASortOnDiskSpills() {
    assertThat(marked(plan("spill"), Trait.SPILL)).containsExactly("Sort");
    assertThat(marked(plan("join"), Trait.SPILL)).isEmpty();
  }

  @Test
  void onlyALoopWithoutAConditionIsACrossJoin() {
    assertThat(marked(plan("cross"), Trait.CROSS_JOIN)).containsExactly("Nested Loop");
    assertThat(marked(plan("join"), Trait.CROSS_JOIN)).isEmpty();
  }
}
