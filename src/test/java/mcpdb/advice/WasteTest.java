package mcpdb.advice;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import mcpdb.domain.catalog.Index;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.health.StatementLoad;
import mcpdb.domain.plan.Plan;
import mcpdb.domain.plan.PlanNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A plan that reads far more than it returns never passes as having no problem. */
class WasteTest {
  private static final Table INDEXED =
      Shop.table("orders", 100_000, Shop.index("by_status", "status"));
  private static final Table BARE = Shop.table("orders", 100_000);

  private static PlanNode.Builder scan() {
    return PlanNode.of("Scan").reads("orders", "").trait(PlanNode.Trait.FULL_SCAN, true);
  }

  private static Plan plan(String sql, PlanNode.Builder root, PlanNode... below) {
    return new Plan(List.of(root.build(List.of(below))), PlainPlanner.shape(sql), List.of());
  }

  private static String reply(Plan plan, Table table, StatementLoad... load) {
    PlanAdvisor.Advice advice =
        PlanAdvisor.advise(
            plan, Map.of("orders", table), new PlainPlanner(), Stream.of(load).findFirst());
    return String.join("\n", Shop.lines(advice.findings()))
        + "\n"
        + advice.verdict()
        + advice.notes();
  }

  @Test
  void aScanWithoutACureIsAFindingIfCountedAndOtherwiseNotJudged() {
    String sql = "select * from orders where status = 'late'";
    assertThat(reply(plan(sql, scan().examined(100_000).actual(1, 1, 9)), INDEXED))
        .contains("WARNING: Scan orders reads 100000 rows and keeps 1 row", "1 finding");
    assertThat(reply(plan(sql, scan().estimated(1)), INDEXED))
        .contains("not fully judged", "the full scan of orders");
    assertThat(reply(plan(sql, scan()), INDEXED)).contains("not fully judged");
    assertThat(reply(plan(sql, scan().examined(100_000).actual(60_000, 1, 9)), INDEXED))
        .contains("no problem found");
  }

  @Test
  void aTotalOverManyRowsIsNotJudged() {
    assertThat(
            reply(
                plan(
                    "select sum(total) from orders",
                    PlanNode.of("Aggregate").actual(1, 1, 9),
                    scan().actual(100_000, 1, 9).build(List.of())),
                BARE))
        .contains("not fully judged", "100000 rows of orders to return ~1 row");
  }

  @Test
  void aSortThatNoIndexCanGiveIsAFindingWithoutOne() {
    assertThat(
            reply(
                plan(
                    "select * from orders order by total desc nulls last limit 10",
                    PlanNode.of("Sort").trait(PlanNode.Trait.SORT, true).actual(10, 1, 9),
                    scan().actual(100_000, 1, 9).build(List.of())),
                BARE))
        .contains("WARNING: a sort of 100000 rows")
        .doesNotContain("CREATE");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "offset 70000 limit 10|true",
        "limit 10 offset 70000|true",
        "limit 70000, 10|true",
        "offset 70000 rows fetch next 10 rows only|true",
        "limit 70000 offset 10|false"
      })
  void aDeepOffsetGetsKeysetPaging(String paging, boolean deep) {
    assertThat(
            reply(
                    plan(
                        "select * from orders order by id " + paging,
                        PlanNode.of("Index Scan").reads("orders", "")),
                    BARE)
                .contains("keyset paging"))
        .isEqualTo(deep);
  }

  @Test
  void aTestForNullFollowsTheOrder() {
    assertThat(
            reply(
                plan(
                    "select * from orders where customer_id = 5 and status is null order by total desc limit 20",
                    scan().estimated(20)),
                BARE))
        .contains("(customer_id, total, status);");
  }

  @Test
  void anInvalidIndexIsNamedWhereItsLikeIsAdvised() {
    assertThat(
            reply(
                plan("select * from orders where total = 5", scan().estimated(1)),
                Shop.table(
                    "orders", 100_000, Shop.index("broken", Index.Kind.PLAIN, "", false, "total"))))
        .contains("the index broken is INVALID");
  }

  @Test
  void repeatedLookupsAreCountedTogether() {
    Plan plan =
        plan(
            "select * from orders where total = 5",
            PlanNode.of("Lookup")
                .reads("orders", "by_status")
                .examined(1)
                .actual(0.0001, 20_000, 9));
    assertThat(Evidence.reading(TableUses.of(plan, Map.of("orders", INDEXED)).get(0)))
        .isEqualTo("20000 lookups in the index by_status fetch ~20000 rows of orders");
  }

  @Test
  void recordedScansThatThePlanLacksPointToACast() {
    Plan plan =
        plan(
                "select * from orders where status = 'a'",
                PlanNode.of("Lookup").reads("orders", "by_status").examined(1))
            .with(Plan.Values.STAND_INS, List.of());
    StatementLoad load =
        StatementLoad.of("", 3, 90)
            .id("7")
            .rowsRead(36_000)
            .rowsReturned(3)
            .detail("3 without an index")
            .build();
    assertThat(reply(plan, INDEXED, load))
        .contains(
            "WARNING: the recorded calls read 36000 rows and returned 3", "the text column status");
    assertThat(
            WorkloadAdvisor.advise(
                List.of(new WorkloadAdvisor.Planned(load, plan, Map.of("orders", INDEXED))),
                new PlainPlanner()))
        .singleElement()
        .asString()
        .contains("query_id=7", "implicit cast");
  }

  @ParameterizedTest
  @CsvSource({"35280,false", "3,true"})
  void theRecordedShareOfRowsDecidesOnAnIndex(long returned, boolean advised) {
    Plan plan =
        plan("select * from orders where total = 1", scan()).with(Plan.Values.STAND_INS, List.of());
    StatementLoad load =
        StatementLoad.of("", 3, 90)
            .id("7")
            .rowsRead(36_000)
            .rowsReturned(returned)
            .detail("3 without an index")
            .build();
    assertThat(reply(plan, BARE, load).contains("CREATE INDEX")).isEqualTo(advised);
    assertThat(
            WorkloadAdvisor.advise(
                List.of(new WorkloadAdvisor.Planned(load, plan, Map.of("orders", BARE))),
                new PlainPlanner()))
        .hasSize(advised ? 1 : 0);
  }
}
