package mcpdb.advice;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.plan.Plan;
import mcpdb.domain.plan.PlanNode;
import mcpdb.domain.plan.PlanNode.Trait;
import mcpdb.domain.plan.QueryShape;
import org.junit.jupiter.api.Test;

class PlanAdvisorTest {
  private static List<String> advice(PlanNode root, QueryShape shape) {
    return Shop.lines(
        PlanAdvisor.advise(
                new Plan(List.of(root), shape, List.of()),
                Map.of(),
                new PlainPlanner(),
                Optional.empty())
            .findings());
  }

  private static List<String> advice(PlanNode root) {
    return advice(root, QueryShape.UNKNOWN);
  }

  private static PlanNode step(String name, double estimated, double actual, PlanNode... children) {
    return PlanNode.of(name).estimated(estimated).actual(actual, 1, -1).build(List.of(children));
  }

  private static PlanNode marked(Trait trait, PlanNode... children) {
    return PlanNode.of("Step").reads("t", "").trait(trait, true).build(List.of(children));
  }

  @Test
  void onlyTheDeepestEstimateThatIsFarOffIsReported() {
    assertThat(advice(step("Join", 10, 5000, step("Scan", 10, 5000))))
        .hasSize(2)
        .startsWith("WARNING: the estimate for Scan is far off: 10 rows expected, 5000 actual");
    assertThat(advice(step("Scan", 1, 900))).isEmpty();
    assertThat(advice(step("Scan", 500, 5000))).isEmpty();
    assertThat(advice(step("Scan", -1, 5000))).isEmpty();
  }

  @Test
  void aStepThatALimitStoppedIsNoMisestimateUnlessASortReadAllOfIt() {
    PlanNode scan = step("Scan", 100_000, 5);
    assertThat(advice(marked(Trait.LIMIT, scan))).isEmpty();
    assertThat(advice(marked(Trait.LIMIT, marked(Trait.SORT, scan))))
        .first()
        .asString()
        .contains("is far off");
  }

  @Test
  void aJoinIsCalledUnconditionalOnlyIfTheQueryLacksACondition() {
    Map<String, TableName> tables = Map.of("a", TableName.of("a"), "b", TableName.of("b"));
    List<QueryShape.Condition> joined =
        tables.keySet().stream()
            .map(
                alias ->
                    new QueryShape.Condition(
                        alias, "id", QueryShape.Use.JOIN, false, "a.id = b.id"))
            .toList();
    assertThat(
            advice(marked(Trait.CROSS_JOIN), new QueryShape(tables, List.of(), List.of(), false)))
        .first()
        .asString()
        .startsWith("CRITICAL: a join with no condition (Step t)");
    assertThat(advice(marked(Trait.CROSS_JOIN), new QueryShape(tables, joined, List.of(), false)))
        .isEmpty();
  }

  @Test
  void aSpillAndAMissedSortingKeyAreNamed() {
    assertThat(advice(marked(Trait.SPILL))).startsWith("WARNING: Step t spills to disk");
    assertThat(advice(marked(Trait.MISSES_SORTING_KEY)))
        .first()
        .asString()
        .startsWith("WARNING: the filter on t misses the table's sorting key");
  }

  @Test
  void aWidePlanSaysHowManyStepsItLeavesOut() {
    assertThat(
            PlanText.lines(
                List.of(PlanNode.of("Append").build(Collections.nCopies(13, step("Scan", 1, -1))))))
        .hasSize(14)
        .endsWith("  Scan (est 1)", "  and 1 more step");
  }
}
