package mcpdb.domain;

import java.util.List;
import java.util.stream.Stream;

/**
 * An engine's data for one topic, with its gauges and the findings that only that engine can make.
 */
public record Observed<T>(List<T> items, List<Gauge> gauges, List<Finding> findings) {
  public static <T> Observed<T> of(List<T> items) {
    return new Observed<>(items, List.of(), List.of());
  }

  public static <T> Observed<T> only(Finding finding) {
    return new Observed<>(List.of(), List.of(), List.of(finding));
  }

  public static <T> Observed<T> gauges(List<Gauge> gauges) {
    return new Observed<>(List.of(), gauges, List.of());
  }

  public Observed<T> and(Observed<T> other) {
    return new Observed<>(
        concat(items, other.items), concat(gauges, other.gauges), concat(findings, other.findings));
  }

  private static <E> List<E> concat(List<E> first, List<E> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
