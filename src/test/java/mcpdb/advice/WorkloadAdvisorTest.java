package mcpdb.advice;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.health.StatementLoad;
import mcpdb.domain.plan.IndexPlanner;
import mcpdb.domain.plan.NewIndex;
import mcpdb.domain.plan.Plan;
import mcpdb.domain.plan.PlanNode;
import org.junit.jupiter.api.Test;

class WorkloadAdvisorTest {
  private static final Table ORDERS = Shop.table("orders", 100_000);

  private static WorkloadAdvisor.Planned statement(String id, double millis, String where) {
    String sql = "select * from orders where " + where;
    PlanNode scan =
        PlanNode.of("Scan")
            .reads("orders", "")
            .estimated(20)
            .trait(PlanNode.Trait.FULL_SCAN, true)
            .build(List.of());
    return new WorkloadAdvisor.Planned(
        StatementLoad.of(sql, 10, millis).id(id).build(),
        new Plan(List.of(scan), PlainPlanner.shape(sql), List.of())
            .with(new Plan.Estimates(1000, Map.of())),
        Map.of("orders", ORDERS));
  }

  @Test
  void oneIndexServesAllTheStatementsThatCanUseItsFirstKeys() {
    assertThat(
            Shop.lines(
                WorkloadAdvisor.advise(
                    List.of(
                        statement("a", 500, "status = 'late' and customer_id = 7 and total > 5"),
                        statement("b", 300, "customer_id = 7"),
                        statement("c", 199, "id = 7"),
                        statement("d", 1, "total = 1")),
                    new PlainPlanner())))
        .containsExactly(
            "WARNING: missing index orders(customer_id, status, total), for 80% of the planned statements' time: query_id=a, query_id=b; untried (no trials)",
                "CREATE INDEX ON orders (customer_id, status, total);",
            "WARNING: missing index orders(id), for 20% of the planned statements' time: query_id=c; untried (no trials)",
                "CREATE INDEX ON orders (id);");
  }

  @Test
  void aTrialThatFailsLeavesTheAdviceAndSaysSo() {
    IndexPlanner failing =
        new PlainPlanner() {
          @Override
          public Optional<String> whyUntried(NewIndex index) {
            return Optional.empty();
          }

          @Override
          public List<IndexPlanner.Outcome> tryOut(List<IndexPlanner.Trial> trials) {
            throw ToolException.failed("permission denied");
          }
        };
    assertThat(Shop.lines(WorkloadAdvisor.advise(List.of(statement("a", 1, "id = 7")), failing)))
        .satisfiesExactly(
            text -> assertThat(text).endsWith("untried (the trial failed: permission denied)"),
            next -> assertThat(next).isEqualTo("CREATE INDEX ON orders (id);"));
  }
}
