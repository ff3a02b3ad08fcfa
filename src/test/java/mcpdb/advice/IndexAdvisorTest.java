package mcpdb.advice;

import static mcpdb.advice.Shop.index;
import static mcpdb.advice.Shop.table;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.Function;
import mcpdb.domain.catalog.Catalog;
import mcpdb.domain.catalog.ForeignKey;
import mcpdb.domain.catalog.Index;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.health.IndexUse;
import mcpdb.domain.health.Period;
import mcpdb.domain.health.StatementLoad;
import org.junit.jupiter.api.Test;

class IndexAdvisorTest {
  private static final TableName ORDERS = TableName.of("orders");
  private static final List<ForeignKey> TO_CUSTOMERS =
      List.of(
          new ForeignKey(
              ORDERS, List.of("customer_id"), TableName.of("customers"), List.of("id"), ""));

  private static List<String> advice(List<ForeignKey> keys, List<IndexUse> uses, Index... indexes) {
    Catalog catalog = new Catalog("", List.of(table("orders", 100_000, indexes)), keys, List.of());
    return Shop.lines(
        IndexAdvisor.advise(
            catalog, uses, List.of(), Shop.CREATE, (table, index) -> "DROP INDEX " + index + ";"));
  }

  private static List<String> advice(Index... indexes) {
    return advice(List.of(), List.of(), indexes);
  }

  private static IndexUse use(String index, long scans, long megabytes) {
    return new IndexUse(ORDERS, index, scans, megabytes << 20, Period.since("May", 30 * 86_400));
  }

  private static Index unique(String name, String column) {
    return index(name, Index.Kind.UNIQUE, "", true, column);
  }

  @Test
  void ofTwoDuplicatesOneIsKept() {
    assertThat(advice(index("a", "status"), index("b", "status")))
        .containsExactly(
            "WARNING: index b on orders(status) is a duplicate of a(status)", "DROP INDEX b;");
  }

  @Test
  void onlyAPrefixOfAWholeIndexIsRedundant() {
    Function<List<IndexUse>, List<String>> prefix =
        uses -> advice(List.of(), uses, index("a", "status"), index("b", "status", "total"));
    assertThat(prefix.apply(List.of(use("a", 0, 1))))
        .containsExactly(
            "WARNING: index a on orders(status) is redundant: a prefix of b(status, total), and unused in the 30 days since May",
            "DROP INDEX a;");
    assertThat(prefix.apply(List.of(use("a", 9, 1))))
        .singleElement()
        .asString()
        .contains("but read 9 times");
    assertThat(prefix.apply(List.of())).singleElement().asString().contains("its use is not known");
    assertThat(advice(index("a", "total"), index("b", "status", "total"))).isEmpty();
    assertThat(
            advice(
                index("a", "status"),
                index("b", Index.Kind.PLAIN, "id > 9", true, "status", "total")))
        .isEmpty();
  }

  @Test
  void anIndexThatEnforcesAConstraintIsNeverCalledDroppable() {
    assertThat(
            advice(
                List.of(),
                List.of(use("u", 0, 50)),
                unique("u", "status"),
                unique("v", "status"),
                index("wide", "status", "total")))
        .isEmpty();
    assertThat(advice(index("a", "status"), unique("u", "status"))).endsWith("DROP INDEX a;");
  }

  @Test
  void anInvalidIndexIsReportedAndReplacesNone() {
    assertThat(advice(index("a", Index.Kind.PLAIN, "", false, "status"), index("b", "status")))
        .hasSize(2)
        .startsWith("WARNING: index a on orders(status) is invalid, so no read uses it");
  }

  @Test
  void anUnusedIndexIsAWarningOnlyWhenItIsLarge() {
    assertThat(
            advice(
                List.of(),
                List.of(use("a", 0, 50), use("b", 0, 1), use("c", 1, 50)),
                index("a", "status"),
                index("b", "total"),
                index("c", "id")))
        .containsExactly(
            "WARNING: index a on orders(status), 50 MB, is unused in the 30 days since May",
                "Next: If no replica or rare job needs it:\nDROP INDEX a;",
            "index b on orders(total), 1 MB, is unused in the 30 days since May",
                "Next: If no replica or rare job needs it:\nDROP INDEX b;");
  }

  @Test
  void anUnusedIndexStaysIfAForeignKeyOrADroppedIndexReliesOnIt() {
    assertThat(advice(TO_CUSTOMERS, List.of(use("a", 0, 50)), index("a", "customer_id"))).isEmpty();
    assertThat(
            advice(
                List.of(),
                List.of(use("wide", 0, 50), use("a", 0, 1)),
                index("a", "status"),
                index("wide", "status", "total")))
        .hasSize(2)
        .endsWith("DROP INDEX a;");
  }

  @Test
  void aForeignKeyNeedsAnIndexThatStartsWithIt() {
    assertThat(advice(TO_CUSTOMERS, List.of(), index("a", "status", "customer_id")))
        .containsExactly(
            "WARNING: unindexed foreign key orders(customer_id): joins from customers, and deletes there, scan orders",
            "CREATE INDEX ON orders (customer_id);");
    assertThat(
            advice(
                TO_CUSTOMERS,
                List.of(),
                index("a", Index.Kind.PLAIN, "(customer_id IS NOT NULL)", true, "customer_id")))
        .isEmpty();
  }

  @Test
  void anUnusedIndexOnAColumnThatTheWorkloadFiltersOnIsKept() {
    Catalog catalog =
        new Catalog(
            "",
            List.of(table("orders", 100_000, index("a", "status"), index("b", "total"))),
            List.of(),
            List.of());
    StatementLoad load =
        StatementLoad.of("SELECT total FROM `orders` WHERE `status` = ?", 3, 90)
            .id("7")
            .rowsRead(36_000)
            .rowsReturned(3)
            .build();
    assertThat(
            String.join(
                "\n",
                Shop.lines(
                    IndexAdvisor.advise(
                        catalog,
                        List.of(use("a", 0, 1), use("b", 0, 1)),
                        List.of(load),
                        Shop.CREATE,
                        (table, index) -> "DROP INDEX " + index + ";"))))
        .contains("filters on status", "query_id=7", "DROP INDEX b;")
        .doesNotContain("DROP INDEX a;");
  }
}
