package mcpdb.engine.sql;

import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import mcpdb.domain.call.Lease;
import mcpdb.domain.health.Finding;
import mcpdb.domain.health.Observed;
import mcpdb.driver.Diagnostics;

/**
 * One part of a diagnosis: {@code .sql} resources whose rows have the columns that {@link
 * HealthRows} lists for findings, for gauges, or for the topic's own items.
 *
 * @param subject what is reported as not checked, with {@code howToGrant}, if the engine rejects a
 *     query
 */
public record Check(Topic topic, String subject, String howToGrant, List<String> queries) {
  /** The methods of {@link Diagnostics}. */
  public enum Topic {
    ACTIVITY,
    LOCKS,
    SLOW_QUERIES,
    INDEXES,
    STORAGE,
    REPLICATION
  }

  public static Check of(Topic topic, String subject, String howToGrant, String... queries) {
    return new Check(topic, subject, howToGrant, List.of(queries));
  }

  /** These need no right, so their failure is that of the whole topic. */
  public static Check required(Topic topic, String... queries) {
    return of(topic, "", "", queries);
  }

  /** Says that the engine has no such thing. */
  public static Check absent(Topic topic, String text) {
    return of(topic, text, "");
  }

  <T> Observed<T> run(SqlReader reader, Lease lease, Function<List<Row>, Observed<T>> items) {
    if (queries.isEmpty()) {
      return Observed.only(Finding.absent(subject));
    }
    Supplier<Observed<T>> read =
        () ->
            Observed.all(
                queries.stream()
                    .map(query -> HealthRows.any(reader.resource(lease, query), items)));
    return subject.isEmpty() ? read.get() : Observed.attempt(subject, howToGrant, read);
  }
}
