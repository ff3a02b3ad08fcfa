package mcpdb.domain.health;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.error.ToolException;

/**
 * An engine's data for one topic, with its gauges and the findings that only that engine can make.
 */
public record Observed<T>(List<T> items, List<Gauge> gauges, List<Finding> findings) {
  public static <T> Observed<T> of(List<T> items) {
    return new Observed<>(items, List.of(), List.of());
  }

  public static <T> Observed<T> none() {
    return of(List.of());
  }

  public static <T> Observed<T> all(Stream<? extends Observed<? extends T>> parts) {
    List<T> items = new ArrayList<>();
    List<Gauge> gauges = new ArrayList<>();
    List<Finding> findings = new ArrayList<>();
    parts.forEachOrdered(
        part -> {
          items.addAll(part.items());
          gauges.addAll(part.gauges());
          findings.addAll(part.findings());
        });
    return new Observed<>(items, gauges, findings);
  }

  public static <T> Observed<T> only(Finding finding) {
    return new Observed<>(List.of(), List.of(), List.of(finding));
  }

  public static <T> Observed<T> findings(List<Finding> findings) {
    return new Observed<>(List.of(), List.of(), findings);
  }

  public static <T> Observed<T> gauges(List<Gauge> gauges) {
    return new Observed<>(List.of(), gauges, List.of());
  }

  /**
   * Runs {@code observe}. If the engine rejects it, as for a missing right or extension, the result
   * says that {@code what} went unchecked, with the engine's reason and {@code howToGrant}.
   */
  public static <T> Observed<T> attempt(
      String what, String howToGrant, Supplier<Observed<T>> observe) {
    try {
      return observe.get();
    } catch (ToolException e) {
      if (e.kind() != ErrorKind.QUERY_FAILED) {
        throw e;
      }
      return only(
          Finding.unchecked(
              what + ": " + e.getMessage().lines().findFirst().orElse(""), howToGrant));
    }
  }

  public Observed<T> and(Observed<? extends T> other) {
    return all(Stream.of(this, other));
  }
}
