package mcpdb.engine.mysql;

import static mcpdb.testing.Plans.marked;
import static mcpdb.testing.Plans.recorded;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import mcpdb.advice.PlanText;
import mcpdb.domain.plan.PlanNode;
import mcpdb.domain.plan.PlanNode.Trait;
import org.junit.jupiter.api.Test;

class MariadbPlansTest {
  private static List<PlanNode> plan(String file) {
    return MariadbPlans.roots(recorded("mariadb/" + file), false);
  }

  @Test
  void aPlanShowsTheRowsThatEachFilterKeptAndNoGuessAsAnEstimate() {
    assertThat(PlanText.lines(plan("join.json")))
        .containsExactly(
            "Nested loop",
            "  Sort (actual 10, 1.2 ms) by o.total desc",
            "    Table scan o (actual 10, 1.2 ms) filter o.status = 'late' and o.customer_id is not null",
            "  Single-row index lookup c using PRIMARY (est 1, actual 1 x 5, 0.013 ms) on shop.o.customer_id");
    assertThat(marked(plan("join.json"), Trait.FULL_SCAN)).containsExactly("Table scan o");
    assertThat(marked(plan("join.json"), Trait.SORT)).containsExactly("Sort");
  }

  @Test
  void theLimitThatTheServerLeavesOutIsPutBack() {
    assertThat(marked(MariadbPlans.roots(recorded("mariadb/join.json"), true), Trait.LIMIT))
        .containsExactly("Limit");
    assertThat(marked(plan("join.json"), Trait.LIMIT)).isEmpty();
  }

  @Test
  void aDerivedTableShowsTheStepsThatFillIt() {
    assertThat(PlanText.lines(plan("derived.json")))
        .containsExactly(
            "Table scan <derived2> (actual 100, 0.021 ms) filter d.n > 1",
            "  Materialize",
            "    Sort (actual 100, 0.017 ms) by orders.customer_id",
            "      Temporary table",
            "        Index range scan orders using PRIMARY (est 499, actual 499, 0.15 ms) filter orders.id < 500");
  }

  @Test
  void aStepThatNeverRanClaimsNoRowsAndNoTime() {
    assertThat(PlanText.lines(plan("never.json")))
        .endsWith("  Single-row index lookup c using PRIMARY (est 1) on shop.o.customer_id");
    assertThat(PlanText.lines(plan("none.json"))).containsExactly("Impossible WHERE");
  }

  @Test
  void onlyAJoinWithoutAConditionIsACrossJoin() {
    assertThat(marked(plan("cross.json"), Trait.CROSS_JOIN)).containsExactly("Table scan b");
    assertThat(marked(plan("join.json"), Trait.CROSS_JOIN)).isEmpty();
  }

  @Test
  void aConditionThatTheServerDidNotEscapeIsStillRead() {
    assertThat(PlanText.lines(plan("unescaped.txt")))
        .containsExactly("Table scan orders filter orders.status = 'a\"b\\\\c'");
  }
}
