package mcpdb.domain.health;

import java.util.List;
import java.util.function.UnaryOperator;

/**
 * The outcome of one check.
 *
 * @param subject what was looked at, in a few words; empty if nothing was
 * @param observed its items are sessions, statements with their period, index uses, stored objects
 *     or counters
 */
public record Checked(Topic topic, String subject, Observed<?> observed) {
  public static <T> List<T> items(List<Checked> checks, Class<T> type) {
    return checks.stream()
        .<Object>flatMap(check -> check.observed().items().stream())
        .filter(type::isInstance)
        .map(type::cast)
        .toList();
  }

  public Checked withFindings(UnaryOperator<Finding> change) {
    return new Checked(
        topic,
        subject,
        new Observed<>(
            observed.items(),
            observed.gauges(),
            observed.findings().stream().map(change).toList()));
  }
}
