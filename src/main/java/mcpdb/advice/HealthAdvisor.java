package mcpdb.advice;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.DoubleFunction;
import java.util.stream.Stream;
import mcpdb.domain.health.Finding;
import mcpdb.domain.health.Gauge;
import mcpdb.domain.health.Session;
import mcpdb.domain.health.StatementLoad;
import mcpdb.domain.health.StoredObject;
import mcpdb.domain.text.Texts;

/** Findings about sessions, statements, sizes and gauges. */
public final class HealthAdvisor {
  private static final double LONG_SECONDS = 60;
  private static final double IDLE_SECONDS = 10;
  private static final double SLOW_MILLIS = 1000;
  private static final int MOST_LISTED = 10;

  private HealthAdvisor() {}

  public static List<Finding> activity(List<Session> sessions) {
    List<Session> busy =
        sessions.stream()
            .filter(session -> session.state() != Session.State.IDLE)
            .sorted(
                Comparator.comparingDouble(
                        (Session session) ->
                            Math.max(session.seconds(), session.transactionSeconds()))
                    .reversed())
            .toList();
    List<Finding> findings = new ArrayList<>();
    for (Session session : busy) {
      boolean idle = session.state() == Session.State.IDLE_IN_TRANSACTION;
      String text =
          "session "
              + LockAdvisor.describe(session)
              + (session.blockedBy().isEmpty()
                  ? ""
                  : " (blocked by " + String.join(", ", session.blockedBy()) + ")");
      String step =
          (idle
                  ? "An open transaction keeps its locks, and keeps old rows from being cleaned up."
                  : "See its plan with explain_query.")
              + (session.stopCommand().isEmpty() ? "" : " To end it:\n" + session.stopCommand());
      boolean tooLong =
          session.transactionSeconds() >= LONG_SECONDS
              || session.seconds() >= (idle ? IDLE_SECONDS : LONG_SECONDS);
      findings.add(
          tooLong && session.blockedBy().isEmpty()
              ? Finding.warning(text, step)
              : Finding.info(text));
    }
    return findings;
  }

  public static List<Finding> statements(List<StatementLoad> loads) {
    return loads.stream()
        .sorted(Comparator.comparingDouble(StatementLoad::totalMillis).reversed())
        .limit(MOST_LISTED)
        .map(
            load -> {
              double mean = load.totalMillis() / Math.max(1, load.calls());
              String text =
                  Texts.duration(load.totalMillis() / 1000)
                      + " in "
                      + Texts.count(load.calls(), "call")
                      + (load.calls() > 1 ? ", " + Texts.duration(mean / 1000) + " each" : "")
                      + (load.detail().isEmpty() ? "" : ", " + load.detail())
                      + ": "
                      + Texts.brief(load.statement(), 140);
              return mean >= SLOW_MILLIS ? Finding.warning(text, "") : Finding.info(text);
            })
        .toList();
  }

  public static List<Finding> largest(List<StoredObject> objects) {
    return objects.isEmpty()
        ? List.of()
        : List.of(
            Finding.info(
                objects.stream()
                    .sorted(Comparator.comparingLong(StoredObject::bytes).reversed())
                    .limit(MOST_LISTED)
                    .map(
                        object ->
                            object.name()
                                + (object.bytes() < 0
                                    ? ""
                                    : " " + Texts.bytes((double) object.bytes()))
                                + (object.rows() < 0
                                    ? ""
                                    : ", ~" + Texts.count(object.rows(), "row")))
                    .collect(joining("\n  ", "largest:\n  ", ""))));
  }

  /**
   * A gauge that is one of many, such as a table's dead rows, is reported only when it is too high.
   */
  public static List<Finding> gauges(List<Gauge> gauges) {
    return gauges.stream()
        .sorted(Comparator.comparingDouble(HealthAdvisor::share).reversed())
        .flatMap(
            gauge ->
                switch (gauge.kind()) {
                  case CONNECTIONS ->
                      Stream.of(
                          grade(
                              gauge,
                              share(gauge),
                              0.8,
                              0.95,
                              gauge.subject() + ": " + ofLimit(gauge, Texts::number)));
                  case MEMORY ->
                      Stream.of(
                          grade(
                              gauge,
                              share(gauge),
                              0.85,
                              0.97,
                              gauge.subject() + ": " + ofLimit(gauge, Texts::bytes)));
                  case REPLICATION_LAG ->
                      Stream.of(
                          grade(
                              gauge,
                              gauge.value(),
                              30,
                              300,
                              gauge.subject()
                                  + " lags by "
                                  + Texts.duration(Math.max(0, gauge.value()))));
                  case SEQUENCE ->
                      Stream.of(
                              grade(
                                  gauge,
                                  share(gauge),
                                  0.7,
                                  0.9,
                                  "sequence "
                                      + gauge.subject()
                                      + " is near its end: "
                                      + ofLimit(gauge, Texts::number)))
                          .filter(Findings::isProblem);
                  case PARTS ->
                      Stream.of(
                              grade(
                                  gauge,
                                  share(gauge),
                                  0.1,
                                  0.5,
                                  "parts in "
                                      + gauge.subject()
                                      + ": "
                                      + ofLimit(gauge, Texts::number)))
                          .filter(Findings::isProblem);
                  case DEAD_ROWS ->
                      Stream.of(
                              grade(
                                  gauge,
                                  gauge.value() < 1000 ? 0 : share(gauge),
                                  0.25,
                                  2,
                                  "dead rows in "
                                      + gauge.subject()
                                      + ": "
                                      + ofLimit(gauge, Texts::number)))
                          .filter(Findings::isProblem);
                })
        .toList();
  }

  private static Finding grade(
      Gauge gauge, double level, double warning, double critical, String text) {
    return level >= critical
        ? Finding.critical(text, gauge.remedy())
        : level >= warning ? Finding.warning(text, gauge.remedy()) : Finding.info(text);
  }

  private static double share(Gauge gauge) {
    return gauge.limit() > 0 ? gauge.value() / gauge.limit() : 0;
  }

  private static String ofLimit(Gauge gauge, DoubleFunction<String> unit) {
    return unit.apply(gauge.value())
        + (gauge.limit() > 0
            ? " of " + unit.apply(gauge.limit()) + " (" + Texts.percent(share(gauge)) + ")"
            : "");
  }
}
