package mcpdb.advice;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import mcpdb.domain.health.Finding;
import org.junit.jupiter.api.Test;

class FindingsTest {
  @Test
  void theWorstComesFirstAndAStatementStandsAloneToBeCopied() {
    Finding warning = Finding.warning("slow", "VACUUM t;");
    assertThat(
            Findings.lines(
                List.of(Finding.info("fine"), warning, warning, Finding.critical("stuck", "Wait.")),
                9))
        .containsExactly("CRITICAL: stuck", "Next: Wait.", "WARNING: slow", "VACUUM t;", "fine");
  }

  @Test
  void whatWentUncheckedIsNeverLeftOutAndIsNoProblem() {
    List<Finding> findings =
        List.of(Finding.warning("a", ""), Finding.warning("b", ""), Finding.unchecked("locks", ""));
    assertThat(Findings.lines(findings, 1))
        .containsExactly("WARNING: a", "NOT CHECKED: locks", "and 1 lesser finding");
    assertThat(findings).map(Findings::isProblem).containsExactly(true, true, false);
  }

  @Test
  void anIndexThatTwoFindingsWantIsCreatedOnce() {
    String create = "CREATE INDEX i ON t (a);";
    assertThat(
            Findings.lines(
                List.of(
                    Finding.warning("a key", create),
                    Finding.warning("a cast", "Rewrite it.\n" + create)),
                9))
        .containsExactly(
            "WARNING: a key",
            create,
            "WARNING: a cast",
            "Next: Rewrite it.",
            "The statement for its index is above.");
  }
}
