package mcpdb.advice;

import static mcpdb.advice.Shop.index;
import static mcpdb.advice.Shop.table;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.DoubleFunction;
import mcpdb.domain.catalog.Column;
import mcpdb.domain.catalog.Index;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.plan.Plan;
import mcpdb.domain.plan.PlanNode;
import mcpdb.domain.plan.PlanNode.Trait;
import mcpdb.domain.plan.QueryShape;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScanAdvisorTest {
  private static final Table ORDERS = table("orders", 100_000);

  private static PlanNode.Builder scan(String relation, double kept) {
    return PlanNode.of("Scan").reads(relation, "").estimated(kept).trait(Trait.FULL_SCAN, true);
  }

  private static List<String> advice(String where, Table orders) {
    return advice(
        "select * from orders where " + where, orders, scan("orders", 20).build(List.of()));
  }

  /** Every table of the query is {@code orders}. */
  private static List<String> advice(String query, Table orders, PlanNode... roots) {
    QueryShape shape = PlainPlanner.shape(query);
    Map<String, Table> tables = new HashMap<>();
    shape.tables().keySet().forEach(alias -> tables.put(alias, orders));
    return Shop.lines(
        PlanAdvisor.advise(
                new Plan(List.of(roots), shape, List.of()),
                tables,
                new PlainPlanner(),
                Optional.empty())
            .findings());
  }

  @Test
  void aSelectiveScanGetsAnIndexWithItsEqualitiesBeforeItsRange() {
    assertThat(advice("total > 5 and status = 'late'", ORDERS))
        .containsExactly(
            "WARNING: full scan of orders (~100000 rows) keeps ~20 rows, for total > 5 AND status = 'late'; no index covers it; untried (no trials)",
            "CREATE INDEX ON orders (status, total);");
  }

  @Test
  void noIndexIsAdvisedThatExistsOrWouldNotHelp() {
    String where = "status = 'late' and total > 5";
    assertThat(advice(where, table("orders", 100_000, index("i", "status", "total")))).isEmpty();
    assertThat(
            advice(
                where, table("orders", 100_000, index("u", Index.Kind.UNIQUE, "", true, "status"))))
        .isEmpty();
    assertThat(advice(where, table("orders", 4000))).isEmpty();
    assertThat(advice("notes = '{}'", ORDERS)).isEmpty();
    assertThat(
            advice(
                "select * from orders where " + where,
                ORDERS,
                scan("orders", 50_000).build(List.of())))
        .isEmpty();
  }

  @Test
  void anIndexInAnotherOrderOrAPartialOrInvalidOneDoesNotCover() {
    for (Index index :
        List.of(
            index("i", "total", "status"),
            index("i", "status", "id", "total"),
            index("i", Index.Kind.PLAIN, "id > 9", true, "status", "total"),
            index("i", Index.Kind.PLAIN, "", false, "status", "total"))) {
      assertThat(advice("status = 'late' and total > 5", table("orders", 100_000, index)))
          .as(index.toString())
          .endsWith("CREATE INDEX ON orders (status, total);");
    }
  }

  @Test
  void withoutFiguresTheAdviceSaysWhenItHolds() {
    assertThat(
            advice(
                "select * from orders where id = 1",
                table("orders", -1),
                scan("orders", -1).build(List.of())))
        .startsWith(
            "WARNING: full scan of orders, for id = 1; no index covers it (an index helps only if few rows match); untried (no trials)");
  }

  @Test
  void theFirstRowsOfASortGetAnIndexInThatOrder() {
    PlanNode sort =
        PlanNode.of("Sort")
            .trait(Trait.SORT, true)
            .build(List.of(scan("orders", 100_000).build(List.of())));
    assertThat(advice("select * from orders order by total desc, id limit 5", ORDERS, sort))
        .endsWith("CREATE INDEX ON orders (total DESC, id);");
    assertThat(advice("select * from orders order by total desc limit 5", ORDERS, sort))
        .endsWith("CREATE INDEX ON orders (total);");
    assertThat(advice("select * from orders order by total", ORDERS, sort)).isEmpty();
  }

  @Test
  void aScanForAJoinGetsAnIndexOnlyWhenFewOfItsRowsAreJoined() {
    String query = "select * from orders a join orders b on b.customer_id = a.id where a.id = 7";
    List<PlanNode> sides =
        List.of(
            scan("b", 100_000).build(List.of()),
            PlanNode.of("Lookup").reads("a", "").estimated(1).build(List.of()));
    Table keyed = table("orders", 100_000, index("key", Index.Kind.PRIMARY, "", true, "id"));
    assertThat(advice(query, keyed, PlanNode.of("Join").estimated(10).build(sides)))
        .containsExactly(
            "WARNING: full scan of orders (~100000 rows) to join on customer_id; no index covers it; untried (no trials)",
            "CREATE INDEX ON orders (customer_id);");
    assertThat(advice(query, keyed, PlanNode.of("Join").estimated(90_000).build(sides))).isEmpty();
  }

  @Test
  void eachSideOfAnOrGetsItsOwnIndex() {
    assertThat(advice("status = 'late' or total = 5", ORDERS))
        .contains("CREATE INDEX ON orders (status);", "CREATE INDEX ON orders (total);");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "my_function(status) = 'late'|a function|Compare the bare column",
        "cast(status as int) = 1|a cast|Compare the bare column",
        "status like '%late'|a leading wildcard|Anchor the pattern",
        "status = 5|an implicit cast from text to number|Put the value in quotes"
      })
  void aConditionThatDefeatsAnIndexIsNamedWithItsCure(String where, String reason, String cure) {
    assertThat(advice(where, table("orders", 100_000, index("by_status", "status"))))
        .satisfiesExactly(
            text -> assertThat(text).contains(reason + " defeats the index by_status"),
            next -> assertThat(next).startsWith("Next: " + cure));
  }

  @Test
  void anEnumsLabelsAreNotTakenForItsType() {
    Table orders =
        ORDERS.mapColumns(column -> Column.field(column.name(), "enum('create','update')", ""));
    assertThat(String.join("\n", advice("my_function(status) = 'x'", orders)))
        .contains("a function defeats")
        .doesNotContain("period", "range");
  }

  @Test
  void aPositionBehindAStarIsNotTakenForAnItem() {
    assertThat(PlainPlanner.shape("select *, total from orders order by 2 limit 5").order())
        .isEmpty();
    assertThat(PlainPlanner.shape("select id, total, * from orders order by 2 limit 5").order())
        .hasSize(1);
  }

  @Test
  void anIndexedExpressionDefeatsNothing() {
    assertThat(
            advice("lower(status) = 'late'", table("orders", 100_000, index("i", "lower(status)"))))
        .isEmpty();
  }

  @Test
  void eachUseOfOneTableIsJudgedByItsOwnScan() {
    assertThat(
            advice(
                "select id from orders where status = 'paid' union all select id from orders where total = 5",
                ORDERS,
                scan("orders", 90_000).detail("filter status = 'paid'").build(List.of()),
                scan("orders_1", 20).detail("filter total = 5").build(List.of())))
        .filteredOn(line -> line.startsWith("CREATE"))
        .containsExactly("CREATE INDEX ON orders (total);");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "select * from orders o where lower(o.status) = 'late' and id > 5|(lower(status), id);",
        "select * from orders where notes->>'ref 1' = 'x'|(notes ->> 'ref 1');",
        "select * from orders where total = any(array[1, 2])|(total);",
        "select * from orders where (total = 1 and id > 5) or (total = 2 and status <> 'x')|(total);",
        "select * from orders where (total, id) > (5, 6)|(total);",
        "with recent as (select id, total from orders) select * from recent where total = 5|(total);",
        "select * from (select * from orders) x where x.total = 5|(total);",
        "select max(total) from orders|(total);"
      })
  void conditionsAreFoundInTheFormsThatApplicationsWrite(String query, String keys) {
    assertThat(
            advice(
                query,
                ORDERS,
                scan(
                        query.contains("orders o") ? "o" : "orders",
                        query.contains("max") ? 100_000 : 20)
                    .build(List.of())))
        .endsWith("CREATE INDEX ON orders " + keys);
  }

  @Test
  void anIndexThatLeavesManyRowsToDiscardGetsAWiderOne() {
    Table orders = table("orders", 100_000, index("by_status", "status"));
    String query = "select * from orders where status = 'late' and customer_id = 7";
    PlanNode.Builder lookup =
        PlanNode.of("Index Scan").reads("orders", "by_status").examined(13_636);
    assertThat(advice(query, orders, lookup.actual(34, 1, 1).build(List.of())))
        .satisfiesExactly(
            text ->
                assertThat(text)
                    .contains(
                        "the index by_status leaves ~13636 rows of orders to fetch, and the filter keeps ~34 rows"),
            next -> assertThat(next).isEqualTo("CREATE INDEX ON orders (status, customer_id);"));
    assertThat(advice(query, orders, lookup.actual(9000, 1, 1).build(List.of()))).isEmpty();
  }

  @Test
  void aFilterOnTheOptionalSideOfAJoinNarrowsNothingOnTheOther() {
    assertThat(
            advice(
                "select * from orders a left join orders b on b.id = a.customer_id and b.id = 7",
                table("orders", 100_000, index("key", Index.Kind.PRIMARY, "", true, "id")),
                scan("a", 100_000).build(List.of())))
        .isEmpty();
  }

  @Test
  void aSortThatAnIndexStartsGetsAnotherOnlyIfManyRowsAreEqualSoFar() {
    Table indexed = table("orders", 100_000, Shop.index("by_total", "total"));
    DoubleFunction<List<String>> reading =
        rows ->
            advice(
                "select * from orders order by total desc, id limit 5",
                indexed,
                PlanNode.of("Sort")
                    .trait(Trait.PARTIAL_SORT, true)
                    .build(
                        List.of(
                            PlanNode.of("Index Scan")
                                .reads("orders", "by_total")
                                .actual(rows, 1, 1)
                                .build(List.of()))));
    assertThat(reading.apply(25_000)).endsWith("CREATE INDEX ON orders (total DESC, id);");
    assertThat(reading.apply(6)).isEmpty();
  }
}
