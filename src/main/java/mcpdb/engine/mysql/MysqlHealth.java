package mcpdb.engine.mysql;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mcpdb.domain.call.Lease;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.health.Finding;
import mcpdb.domain.health.Gauge;
import mcpdb.domain.health.IndexUse;
import mcpdb.domain.health.Observed;
import mcpdb.domain.health.Session;
import mcpdb.domain.health.StatementLoad;
import mcpdb.domain.health.StoredObject;
import mcpdb.domain.text.Texts;
import mcpdb.engine.sql.Check;
import mcpdb.engine.sql.Check.Topic;
import mcpdb.engine.sql.HealthRows;
import mcpdb.engine.sql.Row;
import mcpdb.engine.sql.SqlHealth;
import mcpdb.engine.sql.SqlReader;

/** The health of MySQL and MariaDB. */
record MysqlHealth(SqlReader reader, MysqlDialect dialect) implements SqlHealth {
  static final String GRANT_STATISTICS = "GRANT SELECT ON performance_schema.* TO <this account>;";

  static final String ENABLE_STATISTICS =
      "Set performance_schema=ON in the server's configuration, and restart it.";

  private static final int MOST_SEQUENCES = 200;

  @Override
  public List<Check> checks() {
    return List.of(
        Check.of(Topic.ACTIVITY, "connections", GRANT_STATISTICS, "connections"),
        Check.required(Topic.STORAGE, "largest", "auto_increments"),
        Check.of(Topic.STORAGE, "old row versions", MysqlActivity.GRANT_PROCESS, "history"));
  }

  @Override
  public Observed<Session> activity(Lease lease) {
    return locks(lease).and(SqlHealth.super.activity(lease));
  }

  @Override
  public Observed<Session> locks(Lease lease) {
    return new MysqlActivity(reader, lease).observe();
  }

  @Override
  public Observed<StatementLoad> slowQueries(Lease lease) {
    return measured(lease, "slow queries", () -> digests(lease));
  }

  private Observed<StatementLoad> digests(Lease lease) {
    Row instruments = reader.resource(lease, "instruments").get(0);
    if (!instruments.flag("digests")) {
      return Observed.only(
          Finding.unchecked(
              "slow queries: the server does not sum statements up",
              "UPDATE performance_schema.setup_consumers SET enabled = 'YES' WHERE name = 'statements_digest';"));
    }
    Observed<StatementLoad> summed = HealthRows.statements(reader.resource(lease, "slow_queries"));
    return instruments.count("unsummed") <= 0
        ? summed
        : Observed.all(
            Stream.of(
                summed,
                Observed.only(
                    Finding.unchecked(
                        "slow queries: the server's table of statements is full, so new kinds are missing from it",
                        "TRUNCATE performance_schema.events_statements_summary_by_digest;"))));
  }

  @Override
  public Observed<IndexUse> indexUse(Lease lease) {
    return measured(
        lease,
        "index use",
        () -> {
          // Without the right to read them, indexes go without their sizes.
          Map<List<Object>, Long> sizes =
              Observed.attempt(
                      "", "", () -> HealthRows.indexUse(reader.resource(lease, "index_sizes")))
                  .items()
                  .stream()
                  .collect(
                      Collectors.toMap(
                          size -> List.of(size.table(), size.index()), IndexUse::bytes, Long::sum));
          return Observed.of(
              HealthRows.indexUse(reader.resource(lease, "index_use")).items().stream()
                  .map(
                      use ->
                          new IndexUse(
                              use.table(),
                              use.index(),
                              use.scans(),
                              sizes.getOrDefault(List.of(use.table(), use.index()), -1L),
                              use.since()))
                  .toList());
        });
  }

  /** Switched off, the performance schema has empty tables, which would read as healthy. */
  private <T> Observed<T> measured(Lease lease, String what, Supplier<Observed<T>> observe) {
    return reader.rows(lease, "SELECT @@performance_schema AS is_on").get(0).flag("is_on")
        ? Observed.attempt(what, GRANT_STATISTICS, observe)
        : Observed.only(
            Finding.unchecked(what + ": the performance schema is off", ENABLE_STATISTICS));
  }

  @Override
  public Observed<StoredObject> storage(Lease lease) {
    Observed<StoredObject> tables = SqlHealth.super.storage(lease);
    return dialect.flavour() == Flavour.MARIADB ? tables.and(sequences(lease)) : tables;
  }

  /** MariaDB's sequences are tables of one row, and no view shows them together. */
  private Observed<StoredObject> sequences(Lease lease) {
    List<TableName> names =
        reader.resource(lease, "sequences").stream()
            .map(row -> new TableName(row.text("table_schema"), row.text("table_name")))
            .toList();
    List<TableName> read = names.subList(0, Math.min(names.size(), MOST_SEQUENCES));
    String sql =
        read.stream()
            .map(
                name ->
                    reader
                        .resources(lease)
                        .get("sequence")
                        .replace("{name}", name.render(dialect.syntax()::quote)))
            .collect(joining("\nUNION ALL "));
    Observed<StoredObject> gauges =
        read.isEmpty()
            ? Observed.none()
            : Observed.attempt(
                "sequences",
                "",
                () ->
                    HealthRows.gauges(
                        reader.rows(
                            lease,
                            sql,
                            read.stream().map(TableName::toString).toArray(String[]::new))));
    return read.size() == names.size()
        ? gauges
        : gauges.and(
            Observed.only(Finding.unchecked("sequences after the first " + MOST_SEQUENCES, "")));
  }

  @Override
  public Observed<Void> replication(Lease lease) {
    String sql = reader.resources(lease).get("replicas");
    return Observed.attempt(
        "replication",
        "GRANT " + replicationRight() + " ON *.* TO <this account>;",
        () -> Observed.all(reader.rows(lease, sql).stream().map(MysqlHealth::replica)));
  }

  /** Of each pair of columns, MySQL has the first and MariaDB the second. */
  private static Observed<Void> replica(Row row) {
    String subject = "this replica of " + row.text("source_host") + row.text("master_host");
    String running =
        row.text("replica_io_running")
            + row.text("slave_io_running")
            + row.text("replica_sql_running")
            + row.text("slave_sql_running");
    if (!running.equals("YesYes")) {
      String error = (row.text("last_io_error") + " " + row.text("last_sql_error")).strip();
      return Observed.only(
          Finding.critical(
              subject
                  + " is not replicating"
                  + (error.isEmpty() ? "" : ": " + Texts.brief(error, 300)),
              "Mend the cause, then run:\nSTART REPLICA;"));
    }
    return Observed.gauges(
        List.of(
            new Gauge(
                Gauge.Kind.REPLICATION_LAG,
                subject,
                Math.max(row.figure("seconds_behind_source"), row.figure("seconds_behind_master")),
                0,
                "Look for a long transaction or DDL from the source, and check the replica's load.")));
  }

  String replicationRight() {
    return dialect.flavour() == Flavour.MARIADB ? "REPLICA MONITOR" : "REPLICATION CLIENT";
  }
}
