package mcpdb.engine.mysql;

import java.util.List;
import java.util.Set;
import mcpdb.domain.health.Finding;
import mcpdb.domain.health.Gauge;
import mcpdb.domain.health.Observed;
import mcpdb.domain.mask.Passwords;
import mcpdb.domain.text.Texts;
import mcpdb.engine.sql.Row;

/**
 * Judges the rows of SHOW REPLICA STATUS, under any of their columns' names, and a read-only server
 * that has none.
 */
final class MysqlReplicas {
  private MysqlReplicas() {}

  /**
   * The applier's error can hold a row's values, so where there are masks only its number is given.
   */
  static Observed<Void> observe(List<Row> sources, Row facts, boolean inGroup, boolean masked) {
    boolean readOnly = !Set.of("0", "OFF", "false").contains(facts.text("is_read_only"));
    if (sources.isEmpty()) {
      return !readOnly || inGroup || facts.flag("is_reader")
          ? Observed.none()
          : Observed.only(
              Finding.critical(
                  "read_only or super_read_only is on, so writes fail, and this server replicates from no source",
                  "If it is the primary, as after a failover, run:\nSET GLOBAL read_only = OFF;"));
    }
    Observed<Void> links =
        Observed.all(
            sources.stream()
                .map(
                    row ->
                        source(
                            row,
                            facts.text("replicas").contains("SLAVE") ? "SLAVE" : "REPLICA",
                            masked)));
    return readOnly
        ? links
        : links.and(
            Observed.only(
                Finding.notice(
                    "this replica takes writes (read_only is off), which can make it differ from its source",
                    "")));
  }

  private static Observed<Void> source(Row row, String keyword, boolean masked) {
    String subject = "this replica of " + row.text("source_host") + row.text("master_host");
    String receiver = row.text("replica_io_running") + row.text("slave_io_running");
    String applier = row.text("replica_sql_running") + row.text("slave_sql_running");
    if (!(receiver + applier).equals("YesYes")) {
      return Observed.only(
          Finding.critical(
              subject
                  + " is not replicating (receiving: "
                  + receiver
                  + ", applying: "
                  + applier
                  + ")"
                  + Texts.part(
                      ": ",
                      Texts.brief(
                          row.text("last_io_error")
                              + " "
                              + (masked
                                  ? Texts.part(
                                      "error ", row.text("last_sql_errno").replaceFirst("^0$", ""))
                                  : Passwords.mask(row.text("last_sql_error"))),
                          300)),
              "Mend the cause, then run:\nSTART " + keyword + ";"));
    }
    long delay = Math.max(0, row.count("sql_delay"));
    Observed<Void> lag =
        Observed.gauges(
            List.of(
                new Gauge(
                    Gauge.Kind.REPLICATION_LAG,
                    subject + (delay > 0 ? ", beyond its delay," : ""),
                    Math.max(
                            row.figure("seconds_behind_source"),
                            row.figure("seconds_behind_master"))
                        - (double) delay,
                    0,
                    "Look for a long transaction or DDL from the source, a lock here, and tables without a primary key.")));
    return delay == 0
        ? lag
        : lag.and(
            Observed.only(
                Finding.notice(
                    subject + " is set to a delay of " + Texts.duration((double) delay), "")));
  }
}
