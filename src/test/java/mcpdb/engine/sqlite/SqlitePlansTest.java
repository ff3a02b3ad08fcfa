package mcpdb.engine.sqlite;

import static mcpdb.testing.Plans.marked;
import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import mcpdb.advice.PlanText;
import mcpdb.domain.plan.PlanNode;
import mcpdb.domain.plan.PlanNode.Trait;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SqlitePlansTest {
  /** From the engine that is built in, so that a new wording of its plans shows here. */
  private static List<PlanNode> plan(String query) throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:sqlite::memory:");
        Statement statement = connection.createStatement()) {
      statement.executeUpdate(
          """
          create table customers (id integer primary key, name text, city text);
          create table orders (id integer primary key, customer_id int, status text, total int);
          create index by_total on orders (total);
          create table AUTOMATIC_PAYMENTS (id integer primary key)""");
      List<SqlitePlans.Step> steps = new ArrayList<>();
      try (ResultSet rows = statement.executeQuery("explain query plan " + query)) {
        while (rows.next()) {
          steps.add(
              new SqlitePlans.Step(
                  rows.getLong("id"), rows.getLong("parent"), rows.getString("detail")));
        }
      }
      return SqlitePlans.roots(steps);
    }
  }

  @Test
  void aPlanShowsScansSearchesAndSorts() throws SQLException {
    List<PlanNode> plan =
        plan("select * from orders o join customers c on c.id = o.customer_id order by name");
    assertThat(PlanText.lines(plan))
        .containsExactly(
            "SCAN o", "SEARCH c INTEGER PRIMARY KEY (rowid=?)", "USE TEMP B-TREE FOR ORDER BY");
    assertThat(marked(plan, Trait.FULL_SCAN)).containsExactly("SCAN o");
    assertThat(marked(plan, Trait.SORT)).hasSize(1);
    assertThat(marked(plan, Trait.CROSS_JOIN)).isEmpty();
  }

  @Test
  void aSubquerysStepsStandBelowIt() throws SQLException {
    assertThat(
            PlanText.lines(
                plan("select (select status from orders o where total = c.id) from customers c")))
        .containsExactly(
            "SCAN c", "CORRELATED SCALAR SUBQUERY 1", "  SEARCH o using by_total (total=?)");
  }

  @Test
  void anIndexThatIsBuiltForOneQueryCountsAsAFullScan() throws SQLException {
    assertThat(
            marked(
                plan("select * from customers c cross join orders o on o.status = c.city"),
                Trait.FULL_SCAN))
        .containsExactly("SCAN c", "SEARCH o");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select 1",
        "select * from json_each('[]')",
        "select * from orders where total = 1",
        "select * from AUTOMATIC_PAYMENTS where id = 1"
      })
  void whatReadsNoWholeTableIsNoFullScan(String query) throws SQLException {
    assertThat(marked(plan(query), Trait.FULL_SCAN)).isEmpty();
  }

  @Test
  void aScanInsideAnotherIsACrossJoin() throws SQLException {
    assertThat(marked(plan("select * from customers a, customers b"), Trait.CROSS_JOIN))
        .containsExactly("SCAN b");
  }
}
