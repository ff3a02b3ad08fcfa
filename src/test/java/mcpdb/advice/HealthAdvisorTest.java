package mcpdb.advice;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import mcpdb.domain.health.Finding;
import mcpdb.domain.health.Gauge;
import mcpdb.domain.health.Session;
import mcpdb.domain.health.StatementLoad;
import mcpdb.domain.health.StoredObject;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HealthAdvisorTest {
  private static Session session(Session.State state, double seconds, String... blockers) {
    return new Session("7", "", state, seconds, -1, "select 1", List.of(blockers), "", "KILL 7;");
  }

  private static List<String> activity(Session... sessions) {
    return Shop.lines(HealthAdvisor.activity(List.of(sessions)));
  }

  @Test
  void aLongQueryAndAnIdleTransactionAreWarningsWithTheWayToEndThem() {
    assertThat(activity(session(Session.State.RUNNING, 60)))
        .containsExactly(
            "WARNING: session 7, running 60 s: select 1",
            "Next: See its plan with explain_query. To end it:\nKILL 7;");
    assertThat(activity(session(Session.State.IDLE_IN_TRANSACTION, 10)))
        .startsWith("WARNING: session 7, idle in transaction 10 s, last statement: select 1");
  }

  @Test
  void aShortOrBlockedQueryIsNotBlamedAndAnIdleSessionIsLeftOut() {
    assertThat(
            activity(
                session(Session.State.RUNNING, 59),
                session(Session.State.IDLE, 999),
                session(Session.State.RUNNING, 90, "3")))
        .containsExactly(
            "session 7, running 90 s: select 1 (blocked by 3)",
            "session 7, running 59 s: select 1");
  }

  @Test
  void statementsAreRankedByTotalTimeAndJudgedByTheirMean() {
    assertThat(
            HealthAdvisor.statements(
                List.of(
                    new StatementLoad("slow", 1, 2000, "9 rows"),
                    new StatementLoad("frequent", 1000, 5000, ""))))
        .containsExactly(
            Finding.info("5 s in 1000 calls, 5 ms each: frequent"),
            Finding.warning("2 s in 1 call, 9 rows: slow", ""));
  }

  @Test
  void theLargestComeFirstAndAnUnknownFigureIsLeftOut() {
    assertThat(
            Shop.lines(
                HealthAdvisor.largest(
                    List.of(new StoredObject("a", -1, 5), new StoredObject("b", 2048, -1)))))
        .containsExactly("largest:\n  b 2 KB\n  a, ~5 rows");
    assertThat(HealthAdvisor.largest(List.of())).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      CONNECTIONS     | 79   | 100  | x: 79 of 100 (79%)
      CONNECTIONS     | 80   | 100  | WARNING: x: 80 of 100 (80%); Next: cure
      CONNECTIONS     | 95   | 100  | CRITICAL: x: 95 of 100 (95%); Next: cure
      MEMORY          | 2048 | 0    | x: 2 KB
      MEMORY          | 85   | 100  | WARNING: x: 85 B of 100 B (85%); Next: cure
      MEMORY          | 97   | 100  | CRITICAL: x: 97 B of 100 B (97%); Next: cure
      REPLICATION_LAG | 29   | 0    | x lags by 29 s
      REPLICATION_LAG | 30   | 0    | WARNING: x lags by 30 s; Next: cure
      REPLICATION_LAG | 300  | 0    | CRITICAL: x lags by 5 min; Next: cure
      SEQUENCE        | 69   | 100  | ''
      SEQUENCE        | 70   | 100  | WARNING: sequence x is near its end: 70 of 100 (70%); Next: cure
      SEQUENCE        | 90   | 100  | CRITICAL: sequence x is near its end: 90 of 100 (90%); Next: cure
      PARTS           | 9    | 100  | ''
      PARTS           | 10   | 100  | WARNING: parts in x: 10 of 100 (10%); Next: cure
      PARTS           | 50   | 100  | CRITICAL: parts in x: 50 of 100 (50%); Next: cure
      DEAD_ROWS       | 999  | 1000 | ''
      DEAD_ROWS       | 1000 | 4000 | WARNING: dead rows in x: 1000 of 4000 (25%); Next: cure
      """)
  void aGaugeIsGradedByItsKindAndGetsItsRemedyOnlyWhenTooHigh(
      Gauge.Kind kind, double value, double limit, String expected) {
    assertThat(
            String.join(
                "; ",
                Shop.lines(
                    HealthAdvisor.gauges(List.of(new Gauge(kind, "x", value, limit, "cure"))))))
        .isEqualTo(expected);
  }
}
