package mcpdb.advice;

import static java.util.stream.Collectors.joining;

import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.DoubleFunction;
import mcpdb.domain.health.Counter;
import mcpdb.domain.health.Finding;
import mcpdb.domain.health.Finding.Severity;
import mcpdb.domain.health.Gauge;
import mcpdb.domain.health.Session;
import mcpdb.domain.health.StoredObject;
import mcpdb.domain.text.Texts;

/** Findings about counters, sizes and gauges. */
public final class HealthAdvisor {
  private static final int MOST_LISTED = 10;

  /** A server has many of these, so they are reported only when they are too high. */
  private static final Set<Gauge.Kind> ONE_OF_MANY =
      Set.of(
          Gauge.Kind.SEQUENCE,
          Gauge.Kind.REFERENCE,
          Gauge.Kind.QUOTA,
          Gauge.Kind.PARTS,
          Gauge.Kind.DEAD_ROWS);

  private HealthAdvisor() {}

  /**
   * A period counts as an hour at least, so that one event soon after a start is no high rate. In a
   * {@code live} one, it counts as a minute at least.
   */
  public static List<Finding> counters(List<Counter> counters, boolean live) {
    return counters.stream()
        .filter(counter -> counter.count() > 0)
        .map(
            counter -> {
              double hours = Math.max(counter.period().seconds(), live ? 60 : 3600) / 3600;
              String what =
                  counter.event().startsWith("bytes ")
                      ? Texts.bytes(counter.count()) + counter.event().substring("bytes".length())
                      : Math.round(counter.count())
                          + " "
                          + counter.event().replace("(s)", counter.count() == 1 ? "" : "s");
              String text = what + " in " + counter.period().text();
              return counter.hourlyLimit() > 0 && counter.count() / hours >= counter.hourlyLimit()
                  ? Finding.warning(text, counter.remedy())
                  : Finding.info(text);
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

  /** Too many connections come with the owners of the sessions. */
  public static List<Finding> gauges(List<Gauge> gauges, List<Session> sessions) {
    return gauges.stream()
        .sorted(Comparator.comparingDouble(HealthAdvisor::share).reversed())
        .filter(gauge -> !ONE_OF_MANY.contains(gauge.kind()) || severity(gauge) != Severity.INFO)
        .map(
            gauge ->
                new Finding(
                    severity(gauge),
                    text(gauge)
                        + (gauge.kind() == Gauge.Kind.CONNECTIONS
                                && severity(gauge) != Severity.INFO
                            ? ActivityAdvisor.owners(sessions)
                            : ""),
                    severity(gauge) == Severity.INFO ? "" : gauge.remedy()))
        .toList();
  }

  private static Severity severity(Gauge gauge) {
    return switch (gauge.kind()) {
      case CONNECTIONS -> grade(share(gauge), 0.8, 0.95);
      case QUOTA -> grade(share(gauge), 0.85, 1);
      case MEMORY, DISK -> grade(share(gauge), 0.85, 0.97);
      case REPLICATION_LAG -> grade(gauge.value(), 30, 300);
      case SEQUENCE, REFERENCE -> grade(share(gauge), 0.7, 0.9);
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
      case REFERENCE -> "column " + subject + " is near its end: " + ofLimit(gauge, Texts::number);
      case CONNECTIONS, QUOTA -> subject + ": " + ofLimit(gauge, Texts::number);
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
