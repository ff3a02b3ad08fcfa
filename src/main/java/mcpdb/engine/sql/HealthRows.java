package mcpdb.engine.sql;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.health.Finding;
import mcpdb.domain.health.Gauge;
import mcpdb.domain.health.IndexUse;
import mcpdb.domain.health.Observed;
import mcpdb.domain.health.Period;
import mcpdb.domain.health.Session;
import mcpdb.domain.health.StatementLoad;
import mcpdb.domain.health.StoredObject;

/**
 * Turns the rows of an engine's health statements into observations. The first column named here
 * tells what a row is, and others that do not apply may be left out.
 *
 * <ul>
 *   <li>A finding: severity, finding, statement (which ends the finding), next_step.
 *   <li>A gauge: kind, subject, stored_value (which ends the subject, unless there are masks),
 *       value, limit_value, remedy.
 *   <li>A session: state, id, user_name, application, host, seconds, transaction_seconds,
 *       statement, blocked_by (a JSON array), waits_for, stop_command.
 *   <li>A statement: calls, id, statement, total_millis, rows_read, rows_returned, pages_read,
 *       seconds_ago, detail, lock_millis.
 *   <li>An index's use: scans, table_schema (empty for the default one), table_name, name, bytes,
 *       since, seconds.
 *   <li>A stored object: bytes, name, row_count.
 *   <li>The statements' period: seconds, and since, which is empty if they are those of the last so
 *       many seconds.
 * </ul>
 */
public final class HealthRows {
  private HealthRows() {}

  public static Observed<Object> observe(List<Row> rows) {
    return Observed.all(rows.stream().map(HealthRows::observe));
  }

  private static Observed<?> observe(Row row) {
    if (row.has("severity")) {
      return Observed.only(
          new Finding(
              Finding.Severity.valueOf(row.text("severity").toUpperCase(Locale.ROOT)),
              row.text("finding") + row.text("statement"),
              row.text("next_step")));
    }
    if (row.has("kind")) {
      return Observed.gauges(
          List.of(
              new Gauge(
                  Gauge.Kind.valueOf(row.text("kind").toUpperCase(Locale.ROOT)),
                  row.text("subject") + row.text("stored_value"),
                  row.figure("value"),
                  Math.max(0, row.figure("limit_value")),
                  row.text("remedy"))));
    }
    return Observed.of(List.of(item(row)));
  }

  private static Object item(Row row) {
    if (row.has("state")) {
      return Session.of(
              row.text("id"),
              Session.State.valueOf(row.text("state").toUpperCase(Locale.ROOT)),
              row.figure("seconds"))
          .user(row.text("user_name"))
          .transactionSeconds(row.figure("transaction_seconds"))
          .statement(row.text("statement"))
          .blockedBy(row.list("blocked_by"))
          .waitsFor(row.text("waits_for"))
          .stopCommand(row.text("stop_command"))
          .application(row.text("application"))
          .host(row.text("host"))
          .build();
    }
    if (row.has("calls")) {
      return StatementLoad.of(row.text("statement"), row.count("calls"), row.figure("total_millis"))
          .id(row.text("id"))
          .rowsRead(row.count("rows_read"))
          .rowsReturned(row.count("rows_returned"))
          .pagesRead(row.count("pages_read"))
          .secondsAgo(row.figure("seconds_ago"))
          .detail(row.text("detail"))
          .lockMillis(row.figure("lock_millis"))
          .build();
    }
    if (row.has("scans")) {
      return new IndexUse(
          new TableName(row.text("table_schema"), row.text("table_name")),
          row.text("name"),
          row.count("scans"),
          row.count("bytes"),
          period(row));
    }
    return row.has("bytes")
        ? new StoredObject(row.text("name"), row.count("bytes"), row.count("row_count"))
        : period(row);
  }

  private static Period period(Row row) {
    return row.text("since").isEmpty()
        ? Period.last(row.figure("seconds"))
        : Period.since(row.text("since"), row.figure("seconds"));
  }

  /** Columns: name, value. */
  static Map<String, String> figures(List<Row> rows) {
    return rows.stream()
        .filter(row -> !row.text("value").isEmpty())
        .collect(
            Collectors.toMap(
                row -> row.text("name").toLowerCase(Locale.ROOT),
                row -> row.text("value"),
                (first, last) -> last));
  }
}
