package mcpdb.engine.mysql;

import static mcpdb.testing.Plans.marked;
import static mcpdb.testing.Plans.recorded;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import mcpdb.advice.PlanText;
import mcpdb.domain.plan.PlanNode;
import mcpdb.domain.plan.PlanNode.Trait;
import org.junit.jupiter.api.Test;

class MysqlPlansTest {
  private static List<PlanNode> plan(String name) {
    return MysqlPlans.roots(recorded("mysql/" + name + ".txt"));
  }

  @Test
  void aFilterIsPartOfItsScanAndNoGuessPassesAsAnEstimate() {
    assertThat(PlanText.lines(plan("join")))
        .containsExactly(
            "Limit (actual 5, 1.7 ms) 5 row(s)",
            "  Nested loop inner join (actual 5, 1.7 ms)",
            "    Sort (actual 5, 1.7 ms) o.total DESC",
            "      Table scan o (actual 10, 1.6 ms) filter ((o.status = 'late') and (o.customer_id is not null))",
            "    Single-row index lookup c using PRIMARY (est 1, actual 1 x 5, 0.0088 ms) (id = o.customer_id)");
    assertThat(marked(plan("join"), Trait.FULL_SCAN)).containsExactly("Table scan o");
    assertThat(marked(plan("join"), Trait.SORT)).containsExactly("Sort");
    assertThat(marked(plan("join"), Trait.LIMIT)).containsExactly("Limit");
  }

  @Test
  void neitherARangeNorTheReadingOfADerivedTableIsAFullScan() {
    assertThat(PlanText.lines(plan("derived")))
        .first()
        .isEqualTo("Table scan d (actual 100, 0.29 ms)");
    assertThat(PlanText.lines(plan("derived")))
        .last()
        .asString()
        .contains("Index range scan orders using PRIMARY (actual 499");
    assertThat(marked(plan("derived"), Trait.FULL_SCAN)).isEmpty();
  }

  @Test
  void aStepThatNeverRanClaimsNoRowsAndNoTime() {
    assertThat(PlanText.lines(plan("never")))
        .endsWith("  Single-row index lookup c using PRIMARY (est 1) (id = o.customer_id)");
  }

  @Test
  void onlyAJoinWithoutAConditionIsACrossJoin() {
    assertThat(marked(plan("cross"), Trait.CROSS_JOIN)).containsExactly("Inner hash join");
    assertThat(PlanText.lines(plan("cross")))
        .startsWith("Inner hash join (est 10000) (no condition)");
    assertThat(marked(plan("join"), Trait.CROSS_JOIN)).isEmpty();
  }
}
