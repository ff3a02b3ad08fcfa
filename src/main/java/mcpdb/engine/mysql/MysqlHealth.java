package mcpdb.engine.mysql;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import mcpdb.domain.call.Deferred;
import mcpdb.domain.call.Lease;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.health.Finding;
import mcpdb.domain.health.Observed;
import mcpdb.domain.health.Topic;
import mcpdb.driver.HealthChecks;
import mcpdb.driver.Rules;
import mcpdb.engine.sql.Check;
import mcpdb.engine.sql.CheckBatch;
import mcpdb.engine.sql.HealthRows;
import mcpdb.engine.sql.Row;
import mcpdb.engine.sql.SqlHealth;
import mcpdb.engine.sql.SqlReader;
import mcpdb.validation.sql.Token;

/** The health of MySQL and MariaDB. */
record MysqlHealth(SqlReader reader, MysqlDialect dialect) implements SqlHealth {
  static final String GRANT_STATISTICS = "GRANT SELECT ON performance_schema.* TO <this account>;";
  static final String ENABLE_STATISTICS =
      "Set performance_schema=ON in the server's configuration, and restart it.";
  private static final Rules RULES = new Rules(MysqlHealth.class, "health/rules.txt");
  private static final Pattern DENIED = Pattern.compile("\\[(1044|1045|1142|1143|1227)]");
  private static final Pattern QUOTED_NAME = Pattern.compile("`([^`]+)`");
  private static final int MOST_SEQUENCES = 200;

  @Override
  public Optional<Rules> rules() {
    return Optional.of(RULES);
  }

  @Override
  public String remedy(String right, String failure) {
    return !DENIED.matcher(failure).find()
        ? ""
        : right.isEmpty()
            ? GRANT_STATISTICS
            : "GRANT " + right.toUpperCase(Locale.ROOT) + " ON *.* TO <this account>;";
  }

  @Override
  public Optional<String> asJson(String query) {
    List<Token> tokens = dialect.syntax().tokens(query);
    List<String> members = new ArrayList<>();
    for (int i = 0;
        i < tokens.size() && !(tokens.get(i).depth() == 0 && tokens.get(i).is("from"));
        i++) {
      if (tokens.get(i).depth() == 0 && tokens.get(i).is("as")) {
        members.add("'%1$s', `%1$s`".formatted(tokens.get(i + 1).text()));
      }
    }
    return Optional.of("CONVERT(JSON_OBJECT(" + String.join(", ", members) + ") USING utf8mb4)");
  }

  @Override
  public Observed<?> interpret(Lease lease, Check check, List<Row> rows, CheckBatch batch) {
    return switch (check.subject()) {
      case "sessions" -> new MysqlActivity(reader, lease, batch).observe(rows);
      case "transactions", "applications", "index use" -> Observed.none();
      case "sequences" -> sequences(lease, rows);
      default ->
          HealthRows.observe(rows.stream().map(row -> row.with("statement", this::tidy)).toList());
    };
  }

  /**
   * A digest quotes every name, and has spaces around every sign. A sample, which has neither,
   * stays as it is.
   */
  private String tidy(String statement) {
    return statement.matches("(?s).*['\"].*")
        ? statement
        : QUOTED_NAME
            .matcher(statement)
            .replaceAll(
                name ->
                    Matcher.quoteReplacement(
                        name.group(1).contains(" ")
                            ? name.group()
                            : dialect.syntax().quote(name.group(1))))
            .replace(" . ", ".")
            .replace(" ,", ",")
            .replace("( ", "(")
            .replace(" )", ")");
  }

  @Override
  public void addOwn(HealthChecks checks, Row facts, Deferred<CheckBatch> batch) {
    Deferred<List<Row>> sources = checks.read(lease -> reader.rows(lease, facts.text("replicas")));
    checks.add(
        Topic.REPLICATION,
        "sources and read-only mode",
        sources,
        failure -> remedy(facts.text("replication_right"), failure.getMessage()),
        rows ->
            MysqlReplicas.observe(
                rows,
                facts,
                !batch.get().rows("group members").isEmpty(),
                checks.masks().hasRules()));
    checks.add(
        Topic.LOCKS,
        "deadlocks",
        checks.read(
            lease ->
                reader.rows(lease, "SHOW ENGINE INNODB STATUS").stream()
                    .map(
                        row ->
                            LatestDeadlock.of(
                                row.text("status"),
                                statement ->
                                    reader
                                        .shown(lease, Row.of(Map.of("statement", statement)))
                                        .text("statement")))
                    .toList()),
        failure -> remedy("process", failure.getMessage()),
        found -> Observed.findings(found.stream().flatMap(Optional::stream).toList()));
    // Without the right to read them, indexes go without their sizes.
    Deferred<List<Row>> sizes =
        checks.read(
            lease ->
                Observed.attempt("", "", () -> Observed.of(reader.resource(lease, "index_sizes")))
                    .items());
    checks.alsoFor(Topic.INDEXES, sources);
    checks.add(
        Topic.INDEXES,
        "",
        sizes,
        known ->
            isReplica(facts, sources)
                ? Observed.only(
                    Finding.info(
                        "this is a replica or a read-only server, which counts only its own reads: ask the primary about unused indexes"))
                : indexUse(batch.get().rows("index use"), known));
  }

  private static boolean isReplica(Row facts, Deferred<List<Row>> sources) {
    return facts.flag("is_read_only")
        || facts.text("is_read_only").equals("ON")
        || facts.flag("is_reader")
        || !Observed.attempt("", "", () -> Observed.of(sources.get())).items().isEmpty();
  }

  private static Observed<?> indexUse(List<Row> uses, List<Row> sizes) {
    Function<Row, List<String>> index =
        row -> List.of(row.text("table_schema"), row.text("table_name"), row.text("name"));
    Map<List<String>, Long> bytes =
        sizes.stream().collect(Collectors.toMap(index, row -> row.count("bytes"), Long::sum));
    return HealthRows.observe(
        uses.stream()
            .map(
                row ->
                    row.with(
                        "bytes", none -> String.valueOf(bytes.getOrDefault(index.apply(row), -1L))))
            .toList());
  }

  /** MariaDB's sequences are tables of one row, and no view shows them together. */
  private Observed<?> sequences(Lease lease, List<Row> all) {
    List<TableName> read =
        all.stream()
            .limit(MOST_SEQUENCES)
            .map(row -> new TableName(row.text("table_schema"), row.text("table_name")))
            .toList();
    String sql =
        read.stream()
            .map(
                name ->
                    reader
                        .resources(lease)
                        .get("sequence")
                        .replace("{name}", name.render(dialect.syntax()::quote)))
            .collect(joining("\nUNION ALL "));
    Observed<Object> gauges =
        read.isEmpty()
            ? Observed.none()
            : HealthRows.observe(
                reader.rows(
                    lease, sql, read.stream().map(TableName::toString).toArray(String[]::new)));
    return read.size() == all.size()
        ? gauges
        : gauges.and(
            Observed.only(Finding.unchecked("sequences after the first " + MOST_SEQUENCES, "")));
  }

  @Override
  public boolean keepsToOneDatabase() {
    return true;
  }
}
