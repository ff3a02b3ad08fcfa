package mcpdb.advice;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import mcpdb.domain.health.Counter;
import mcpdb.domain.health.Gauge;
import mcpdb.domain.health.Period;
import mcpdb.domain.health.Session;
import mcpdb.domain.health.StatementLoad;
import mcpdb.domain.health.StoredObject;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HealthAdvisorTest {
  private static Session session(Session.State state, double seconds, String... blockers) {
    return Session.of("7", state, seconds)
        .statement("select 1")
        .blockedBy(List.of(blockers))
        .stopCommand("KILL 7;")
        .build();
  }

  private static List<String> activity(Session... sessions) {
    return Shop.lines(ActivityAdvisor.advise(List.of(sessions)));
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
            "session 7, running 59 s: select 1",
            "session 7, running 90 s: select 1 (blocked by 3)",
            "3 other sessions: 2 × running, 1 × idle");
  }

  @Test
  void copiesOfOneStatementAreOneWarningWithTheirOwners() {
    Session[] copies =
        IntStream.range(0, 25)
            .mapToObj(
                i ->
                    Session.of("" + i, Session.State.RUNNING, 9)
                        .user("app")
                        .statement("select * from t where id = " + i)
                        .waitsFor("IO")
                        .application("billing")
                        .host("10.0.0." + i % 2)
                        .build())
            .toArray(Session[]::new);
    assertThat(activity(copies))
        .filteredOn(line -> line.startsWith("WARNING"))
        .singleElement()
        .asString()
        .contains(
            "25 copies of one statement",
            "25 × app",
            "25 × billing",
            "13 × 10.0.0.0, 12 × 10.0.0.1",
            "by wait: 25 × IO");
  }

  private static List<String> statements(double hours, boolean live, StatementLoad... loads) {
    return Shop.lines(
        StatementAdvisor.advise(List.of(loads), Period.since("the start", hours * 3600), live));
  }

  @Test
  void aSlowStatementIsAWarningOnlyWhileItKeepsRunningAndThePeriodIsStated() {
    StatementLoad once = StatementLoad.of("once", 1, 6000).build();
    assertThat(statements(3, false, once, StatementLoad.of("frequent", 1000, 7000).build()))
        .containsExactly(
            "by total time, in the 3 h since the start:",
            "7 s in 1000 calls, 7 ms each: frequent",
            "6 s in 1 call: once");
    assertThat(statements(0.001, true, once).get(0)).startsWith("WARNING: a slow statement");
    StatementLoad often = StatementLoad.of("often", 30, 60_000).build();
    assertThat(statements(3, false, often).get(0))
        .startsWith("WARNING: a slow statement, in the 3 h since the start");
    assertThat(statements(720, false, often)).noneMatch(line -> line.startsWith("WARNING"));
    assertThat(
            statements(
                3, false, StatementLoad.of("mended", 30, 60_000).id("1").secondsAgo(7200).build()))
        .noneMatch(line -> line.startsWith("WARNING"));
  }

  @Test
  void aFilterThatReadsFarMoreThanItReturnsIsAWarningAndAReportIsNot() {
    assertThat(
            statements(
                1,
                false,
                StatementLoad.of("select * from t where a = ?", 12, 200)
                    .id("7")
                    .rowsRead(1_800_000)
                    .rowsReturned(0)
                    .build()))
        .contains("Next: explain_query query_id=7")
        .first()
        .asString()
        .startsWith("WARNING: a statement reads far more")
        .contains("1800000 rows read, 0 rows returned");
    assertThat(
            statements(
                1,
                false,
                StatementLoad.of("select a, count(*) from t where b group by a", 12, 200)
                    .id("8")
                    .rowsRead(1_800_000)
                    .rowsReturned(24)
                    .build()))
        .noneMatch(line -> line.startsWith("WARNING"));
  }

  @Test
  void aLongStatementKeepsItsTablesAndFilters() {
    String columns =
        IntStream.range(0, 80).mapToObj(i -> "\"o\".\"column_" + i + "\"").collect(joining(", "));
    String values = IntStream.range(0, 200).mapToObj(i -> "$" + i).collect(joining(", "));
    assertThat(
            StatementText.brief(
                "SELECT extract(day from at), "
                    + columns
                    + " FROM orders o JOIN (SELECT "
                    + columns
                    + " FROM users) u ON u.id = o.user_id WHERE o.id IN ("
                    + values
                    + ") AND o.state = $1 ORDER BY o.at",
                260))
        .isEqualTo(
            "SELECT … FROM orders o JOIN (SELECT … FROM users) u ON u.id = o.user_id WHERE o.id IN ($0, …) AND o.state = $1 ORDER BY o.at");
  }

  @Test
  void aCounterIsJudgedByItsRate() {
    Function<Double, List<String>> over =
        hours ->
            Shop.lines(
                HealthAdvisor.counters(
                    List.of(
                        new Counter(
                            "deadlock(s)", 5, Period.since("the start", hours * 3600), 1, "")),
                    false));
    assertThat(over.apply(3.0)).containsExactly("WARNING: 5 deadlocks in the 3 h since the start");
    assertThat(over.apply(240.0)).containsExactly("5 deadlocks in the 10 days since the start");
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
                    HealthAdvisor.gauges(
                        List.of(new Gauge(kind, "x", value, limit, "cure")), List.of()))))
        .isEqualTo(expected);
  }

  @Test
  void aStatementThatWaitedForLocksIsNotSentToItsPlan() {
    StatementLoad timed =
        StatementLoad.of("insert into t values (?)", 3, 9000)
            .id("1")
            .rowsRead(0)
            .rowsReturned(3)
            .secondsAgo(5)
            .lockMillis(8900)
            .build();
    StatementLoad untimed =
        StatementLoad.of("update t set n = $1 where id = $2", 3, 6000)
            .id("2")
            .rowsReturned(3)
            .pagesRead(12)
            .build();
    assertThat(String.join("\n", statements(1, false, timed, untimed)))
        .contains("mostly waited for locks", "may have waited for locks", "topic=locks")
        .doesNotContain("explain_query", "a slow statement");
  }
}
