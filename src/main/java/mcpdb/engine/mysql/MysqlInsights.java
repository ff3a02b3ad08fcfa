package mcpdb.engine.mysql;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mcpdb.domain.call.Lease;
import mcpdb.domain.catalog.Catalog;
import mcpdb.domain.catalog.CatalogRequest;
import mcpdb.domain.catalog.Column;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.health.Account;
import mcpdb.domain.health.Finding;
import mcpdb.domain.health.Gauge;
import mcpdb.domain.health.IndexUse;
import mcpdb.domain.health.Observed;
import mcpdb.domain.health.Session;
import mcpdb.domain.health.StatementLoad;
import mcpdb.domain.health.StoredObject;
import mcpdb.domain.plan.Plan;
import mcpdb.domain.plan.QueryShape;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.domain.text.Texts;
import mcpdb.engine.sql.Check;
import mcpdb.engine.sql.Check.Topic;
import mcpdb.engine.sql.HealthRows;
import mcpdb.engine.sql.Read;
import mcpdb.engine.sql.Row;
import mcpdb.engine.sql.SqlInsights;
import mcpdb.engine.sql.SqlReader;
import mcpdb.validation.sql.SqlStatement;
import org.jspecify.annotations.Nullable;

/** The plans, health and accounts of MySQL and MariaDB. */
record MysqlInsights(SqlReader reader, MysqlDialect dialect, ConnectionTarget target)
    implements SqlInsights {
  private static final List<String> SECRETS =
      List.of(
          "mysql.user.authentication_string",
          "mysql.global_priv.Priv",
          "mysql.password_history.Password",
          "mysql.slave_master_info.User_password",
          "mysql.servers.Password");
  static final String GRANT_STATISTICS = "GRANT SELECT ON performance_schema.* TO <this account>;";

  static final String ENABLE_STATISTICS =
      "Set performance_schema=ON in the server's configuration, and restart it.";
  private static final Pattern COLLATION = Pattern.compile(" ?collate (\\w+)$");
  private static final Pattern STRING_TYPE =
      Pattern.compile("(?:tiny|medium|long)?(?:text|blob)|var(?:char|binary)\\((\\d+)\\)");

  /** An index holds 3,072 bytes, at four for a character. */
  private static final int KEY_CHARACTERS = 760;

  /** What the oldest row format allows for one column. */
  private static final int PREFIX_CHARACTERS = 191;

  private static final int MOST_SEQUENCES = 200;

  /**
   * Keeps a column's collation only where it is not its table's. Comparing them in SQL takes a
   * join, which MariaDB runs without an index.
   */
  @Override
  public Catalog complete(Lease lease, CatalogRequest request, Catalog raw) {
    return raw.mapTables(
        table ->
            table.mapColumns(
                column -> withOwnCollation(column, table.properties().get("collation"))));
  }

  private static Column withOwnCollation(Column column, @Nullable String ofTable) {
    Matcher collation = COLLATION.matcher(column.extra());
    return !collation.find() || (ofTable != null && !ofTable.equals(collation.group(1)))
        ? column
        : column.withTexts(column.extra().substring(0, collation.start()), column.comment());
  }

  @Override
  public Plan explain(Lease lease, SqlStatement statement, QueryShape shape, boolean analyze) {
    boolean mariadb = reader.resources(lease) == Flavour.MARIADB.resources();
    String prefix =
        mariadb
            ? (analyze ? "ANALYZE" : "EXPLAIN") + " FORMAT=JSON "
            : "EXPLAIN " + (analyze ? "ANALYZE " : "") + "FORMAT=TREE ";
    List<Row> plan = new ArrayList<>();
    List<Row> before = new ArrayList<>();
    List<Row> after = new ArrayList<>();
    Read explain = Read.collecting(Read.Purpose.PLAN, prefix + statement.text(), plan);
    // Only the session's counters tell that a sort or grouping went to disk.
    String counters = reader.resources(lease).get("spills");
    reader.guarded(
        lease,
        List.of(statement),
        analyze
            ? List.of(
                Read.collecting(Read.Purpose.CATALOG, counters, before),
                explain,
                Read.collecting(Read.Purpose.CATALOG, counters, after))
            : List.of(explain));
    List<Finding> findings = new ArrayList<>();
    for (int i = 0; i < after.size(); i++) {
      if (after.get(i).count("value") > before.get(i).count("value")) {
        findings.add(
            after.get(i).first().startsWith("Sort")
                ? Finding.warning(
                    "a sort spills to disk",
                    "Sort fewer and narrower rows, read them in order from an index, or raise sort_buffer_size.")
                : Finding.warning(
                    "a temporary table spills to disk",
                    "Group fewer and narrower rows, read them in order from an index, or raise tmp_table_size."));
      }
    }
    String text = plan.get(0).first();
    return new Plan(
        mariadb ? MariadbPlans.roots(text, shape.limited()) : MysqlPlans.roots(text),
        shape,
        findings);
  }

  @Override
  public String keyLength(Column column, int keys) {
    Matcher type = STRING_TYPE.matcher(column.type());
    int share = KEY_CHARACTERS / keys;
    return type.matches() && (type.group(1) == null || Integer.parseInt(type.group(1)) > share)
        ? "(" + Math.min(share, column.type().startsWith("tiny") ? 63 : PREFIX_CHARACTERS) + ")"
        : "";
  }

  @Override
  public List<Check> checks() {
    return List.of(
        Check.of(Topic.ACTIVITY, "connections", GRANT_STATISTICS, "connections"),
        Check.required(Topic.STORAGE, "largest", "auto_increments"),
        Check.of(Topic.STORAGE, "old row versions", MysqlActivity.GRANT_PROCESS, "history"));
  }

  @Override
  public Observed<Session> activity(Lease lease) {
    return locks(lease).and(SqlInsights.super.activity(lease));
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
    Observed<StoredObject> tables = SqlInsights.super.storage(lease);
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
        () -> Observed.all(reader.rows(lease, sql).stream().map(MysqlInsights::replica)));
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

  private String replicationRight() {
    return dialect.flavour() == Flavour.MARIADB ? "REPLICA MONITOR" : "REPLICATION CLIENT";
  }

  @Override
  public Account account(Lease lease) {
    String user = reader.rows(lease, "SELECT CURRENT_USER()").get(0).first();
    Grants grants = Grants.of(reader.rows(lease, "SHOW GRANTS").stream().map(Row::first).toList());
    String statements =
        """
        CREATE USER mcp_reader IDENTIFIED BY '<choose one>';
        GRANT SELECT, SHOW VIEW ON %s.* TO mcp_reader;
        GRANT SELECT ON performance_schema.* TO mcp_reader;
        GRANT PROCESS, %s ON *.* TO mcp_reader;
        GRANT %s TO mcp_reader;"""
            .formatted(
                target.database().isEmpty() || target.database().equalsIgnoreCase("mysql")
                    ? "<database>"
                    : dialect.syntax().quote(target.database()),
                replicationRight(),
                dialect.flavour() == Flavour.MARIADB
                    ? "SELECT ON mysql.proc"
                    : "SHOW_ROUTINE ON *.*");
    return new Account(
            user,
            reader.rows(lease, "SHOW SESSION STATUS LIKE 'Ssl_version'").get(0).text("value"),
            grants.superuser(),
            grants.excess(),
            "",
            statements)
        .reading(credentialStores(lease));
  }

  /** Tried with a read of no rows, since roles, wildcards and partial revokes all have a say. */
  private List<String> credentialStores(Lease lease) {
    List<String> readable = new ArrayList<>();
    for (String secret : SECRETS) {
      String table = secret.substring(0, secret.lastIndexOf('.'));
      try {
        reader.rows(lease, "SELECT " + secret + " FROM " + table + " LIMIT 0");
        readable.add(table);
      } catch (ToolException e) {
        // It is denied, or this server has no such table.
        if (e.kind() != ErrorKind.QUERY_FAILED && e.kind() != ErrorKind.NOT_FOUND) {
          throw e;
        }
      }
    }
    return readable;
  }
}
