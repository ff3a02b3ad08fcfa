package mcpdb.engine.sql;

import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.health.Finding;
import mcpdb.domain.health.Gauge;
import mcpdb.domain.health.IndexUse;
import mcpdb.domain.health.Observed;
import mcpdb.domain.health.Session;
import mcpdb.domain.health.StatementLoad;
import mcpdb.domain.health.StoredObject;

/**
 * Turns rows of an engine's health statements, whose columns carry standard names, into
 * observations.
 */
public final class HealthRows {
  private HealthRows() {}

  /**
   * Columns: id, user_name, state (running, idle_in_transaction, idle), seconds,
   * transaction_seconds, statement, blocked_by (a JSON array), waits_for, stop_command.
   */
  public static Observed<Session> sessions(List<Row> rows) {
    return each(
        rows,
        row ->
            new Session(
                row.text("id"),
                row.text("user_name"),
                Session.State.valueOf(row.text("state").toUpperCase(Locale.ROOT)),
                row.figure("seconds"),
                row.figure("transaction_seconds"),
                row.text("statement"),
                row.list("blocked_by"),
                row.text("waits_for"),
                row.text("stop_command")));
  }

  /** Columns: statement, calls, total_millis, detail. */
  public static Observed<StatementLoad> statements(List<Row> rows) {
    return each(
        rows,
        row ->
            new StatementLoad(
                row.text("statement"),
                row.count("calls"),
                row.figure("total_millis"),
                row.text("detail")));
  }

  /** Columns: table_schema (empty for the default one), table_name, name, scans, bytes, since. */
  public static Observed<IndexUse> indexUse(List<Row> rows) {
    return each(
        rows,
        row ->
            new IndexUse(
                new TableName(row.text("table_schema"), row.text("table_name")),
                row.text("name"),
                row.count("scans"),
                row.count("bytes"),
                row.text("since")));
  }

  /** Columns: name, bytes, row_count. */
  public static Observed<StoredObject> objects(List<Row> rows) {
    return each(
        rows,
        row -> new StoredObject(row.text("name"), row.count("bytes"), row.count("row_count")));
  }

  /**
   * Columns: kind (a {@link Gauge.Kind}), subject, stored_value (which ends the subject, unless
   * there are masks), value, limit_value, remedy.
   */
  public static <T> Observed<T> gauges(List<Row> rows) {
    return Observed.gauges(
        rows.stream()
            .map(
                row ->
                    new Gauge(
                        Gauge.Kind.valueOf(row.text("kind").toUpperCase(Locale.ROOT)),
                        row.text("subject") + row.text("stored_value"),
                        row.figure("value"),
                        Math.max(0, row.figure("limit_value")),
                        row.text("remedy")))
            .toList());
  }

  /**
   * Columns: severity (a {@link Finding.Severity}), finding, statement (which ends the finding),
   * next_step.
   */
  public static <T> Observed<T> findings(List<Row> rows) {
    return new Observed<>(
        List.of(),
        List.of(),
        rows.stream()
            .map(
                row ->
                    new Finding(
                        Finding.Severity.valueOf(row.text("severity").toUpperCase(Locale.ROOT)),
                        row.text("finding") + row.text("statement"),
                        row.text("next_step")))
            .toList());
  }

  /** Findings or gauges if the columns are theirs, and else what {@code items} makes of them. */
  static <T> Observed<T> any(List<Row> rows, Function<List<Row>, Observed<T>> items) {
    if (rows.stream().anyMatch(row -> !row.text("severity").isEmpty())) {
      return findings(rows);
    }
    return rows.stream().anyMatch(row -> !row.text("kind").isEmpty())
        ? gauges(rows)
        : items.apply(rows);
  }

  private static <T> Observed<T> each(List<Row> rows, Function<Row, T> mapper) {
    return Observed.of(rows.stream().map(mapper).toList());
  }
}
