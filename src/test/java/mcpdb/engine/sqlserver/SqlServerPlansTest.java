package mcpdb.engine.sqlserver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import mcpdb.advice.PlanAdvisor;
import mcpdb.advice.PlanText;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.plan.IndexPlanner;
import mcpdb.domain.plan.QueryShape;
import org.junit.jupiter.api.Test;

class SqlServerPlansTest {
  static String plan() throws IOException {
    return Files.readString(Path.of("src/test/resources/sqlserver/plan.xml"));
  }

  @Test
  void aPlanBecomesACompactTreeWithRowsPerExecution() throws IOException {
    assertThat(PlanText.lines(SqlServerPlans.read(plan(), QueryShape.UNKNOWN).roots()))
        .containsExactly(
            "Sort (est 10, actual 12, 40 ms) by total DESC",
            "  Nested Loops (est 10, actual 12)",
            "    Clustered Index Scan o using pk_orders (est 10, actual 12, 35 ms) filter o.status='late'",
            "    Index Seek customer using by_id (est 1, actual 1 x 12) on id=o.customer_id");
  }

  @Test
  void theServersOwnWarningsBecomeFindings() throws IOException {
    assertThat(
            PlanAdvisor.advise(
                    SqlServerPlans.read(plan(), QueryShape.UNKNOWN),
                    Map.of(),
                    new IndexPlanner() {},
                    Optional.empty())
                .findings()
                .toString())
        .contains(
            "Sort spills to disk",
            "a join with no condition",
            "implicit conversion",
            "save 97%",
            "CREATE INDEX orders_status_idx ON [dbo].[orders] ([status], [placed]);");
  }

  @Test
  void aDocumentTypeIsRejectedSoNoEntityIsEverResolved() {
    assertThatThrownBy(
            () ->
                SqlServerPlans.read(
                    "<!DOCTYPE a [<!ENTITY e SYSTEM 'pom.xml'>]><a>&e;</a>", QueryShape.UNKNOWN))
        .isInstanceOf(ToolException.class)
        .hasMessageContaining("DOCTYPE");
  }
}
