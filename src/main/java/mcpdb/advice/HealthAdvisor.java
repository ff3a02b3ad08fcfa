package mcpdb.advice;

import static java.util.stream.Collectors.joining;
import static mcpdb.domain.text.Texts.part;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.DoubleFunction;
import mcpdb.domain.health.Finding;
import mcpdb.domain.health.Finding.Severity;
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

  /** A server has these for each table, so they are reported only when they are too high. */
  private static final Set<Gauge.Kind> ONE_OF_MANY =
      Set.of(Gauge.Kind.SEQUENCE, Gauge.Kind.PARTS, Gauge.Kind.DEAD_ROWS);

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
      String blockers = String.join(", ", session.blockedBy());
      String text =
          "session "
              + LockAdvisor.describe(session)
              + (blockers.isEmpty() ? "" : " (blocked by " + blockers + ")");
      String step =
          (idle
                  ? "An open transaction keeps its locks, and keeps old rows from being cleaned up."
                  : "See its plan with explain_query.")
              + part(" To end it:\n", session.stopCommand());
      boolean tooLong =
          session.transactionSeconds() >= LONG_SECONDS
              || session.seconds() >= (idle ? IDLE_SECONDS : LONG_SECONDS);
      findings.add(
          tooLong && blockers.isEmpty() ? Finding.warning(text, step) : Finding.info(text));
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
                      + part(", ", load.detail())
                      + ": "
                      + Texts.brief(load.statement(), 140);
              return mean >= SLOW_MILLIS ? Finding.warning(text, "") : Finding.info(text);
            })
        .toList();
  }

  public static List<Finding> largest(List<StoredObject> objects) {
    String sizes =
        objects.stream()
            .sorted(Comparator.comparingLong(StoredObject::bytes).reversed())
            .limit(MOST_LISTED)
            .map(HealthAdvisor::size)
            .collect(joining("\n  "));
    return objects.isEmpty() ? List.of() : List.of(Finding.info("largest:\n  " + sizes));
  }

  private static String size(StoredObject object) {
    return object.name()
        + (object.bytes() < 0 ? "" : " " + Texts.bytes((double) object.bytes()))
        + (object.rows() < 0 ? "" : ", ~" + Texts.count(object.rows(), "row"));
  }

  public static List<Finding> gauges(List<Gauge> gauges) {
    return gauges.stream()
        .sorted(Comparator.comparingDouble(HealthAdvisor::share).reversed())
        .filter(gauge -> !ONE_OF_MANY.contains(gauge.kind()) || severity(gauge) != Severity.INFO)
        .map(
            gauge ->
                new Finding(
                    severity(gauge),
                    text(gauge),
                    severity(gauge) == Severity.INFO ? "" : gauge.remedy()))
        .toList();
  }

  private static Severity severity(Gauge gauge) {
    return switch (gauge.kind()) {
      case CONNECTIONS -> grade(share(gauge), 0.8, 0.95);
      case MEMORY, DISK -> grade(share(gauge), 0.85, 0.97);
      case REPLICATION_LAG -> grade(gauge.value(), 30, 300);
      case SEQUENCE -> grade(share(gauge), 0.7, 0.9);
      case PARTS -> grade(share(gauge), 0.1, 0.5);
      case DEAD_ROWS -> grade(gauge.value() < 1000 ? 0 : share(gauge), 0.25, 2);
    };
  }

  private static Severity grade(double level, double warning, double critical) {
    return level >= critical
        ? Severity.CRITICAL
        : level >= warning ? Severity.WARNING : Severity.INFO;
  }

  private static String text(Gauge gauge) {
    String subject = gauge.subject();
    return switch (gauge.kind()) {
      case CONNECTIONS -> subject + ": " + ofLimit(gauge, Texts::number);
      case MEMORY, DISK -> subject + ": " + ofLimit(gauge, Texts::bytes);
      case REPLICATION_LAG -> subject + " lags by " + Texts.duration(Math.max(0, gauge.value()));
      case SEQUENCE -> "sequence " + subject + " is near its end: " + ofLimit(gauge, Texts::number);
      case PARTS -> "parts in " + subject + ": " + ofLimit(gauge, Texts::number);
      case DEAD_ROWS -> "dead rows in " + subject + ": " + ofLimit(gauge, Texts::number);
    };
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
