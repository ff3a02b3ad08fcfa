package mcpdb.engine.clickhouse;

import static mcpdb.testing.Plans.marked;
import static mcpdb.testing.Plans.recorded;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import mcpdb.advice.PlanText;
import mcpdb.domain.plan.PlanNode;
import mcpdb.domain.plan.PlanNode.Trait;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClickhousePlansTest {
  private static JsonNode top(String name) {
    return ClickhousePlans.top(recorded("clickhouse/" + name + ".json"));
  }

  private static List<PlanNode> plan(String name) {
    ClickhousePlans plans = new ClickhousePlans(List.of());
    plans.add("default.events", "events", "id");
    return List.of(plans.node(top(name), false));
  }

  @Test
  void aReadShowsTheGranulesThatItsKeyLeaves() {
    assertThat(PlanText.lines(plan("key")))
        .containsExactly(
            "ReadFromMergeTree events using PrimaryKey 1 of 24 granules; sorting key (id)");
  }

  @Test
  void aTableThatTheAccountCannotLookUpGetsNoClaimAboutItsKey() {
    assertThat(PlanText.lines(List.of(new ClickhousePlans(List.of()).node(top("miss"), false))))
        .containsExactly("ReadFromMergeTree default.events 24 of 24 granules");
  }

  @Test
  void aFilterOnAnotherColumnMissesTheSortingKey() {
    assertThat(marked(plan("miss"), Trait.MISSES_SORTING_KEY))
        .containsExactly("ReadFromMergeTree events");
  }

  @ParameterizedTest
  @ValueSource(strings = {"key", "wide", "having", "join", "cross"})
  void aFilterOnTheKeyOrOnGroupsOrOfAJoinsOwnDoesNot(String name) {
    assertThat(marked(plan(name), Trait.MISSES_SORTING_KEY)).isEmpty();
  }

  @Test
  void aJoinShowsItsConditionAndIsACrossJoinOnlyWithoutOne() {
    assertThat(PlanText.lines(plan("join"))).startsWith("Join [(id) = (id)]");
    assertThat(marked(plan("join"), Trait.CROSS_JOIN)).isEmpty();
    assertThat(marked(plan("cross"), Trait.CROSS_JOIN)).containsExactly("Join");
  }

  @Test
  void everyTableThatIsReadIsFound() {
    assertThat(ClickhousePlans.tablesIn(top("join")))
        .containsExactly("default.events", "default.events");
  }
}
