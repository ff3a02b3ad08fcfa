package mcpdb.engine.postgres;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import mcpdb.domain.call.Lease;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.health.Finding;
import mcpdb.domain.health.Gauge;
import mcpdb.domain.health.Observed;
import mcpdb.driver.Rules;
import mcpdb.engine.sql.Check;
import mcpdb.engine.sql.CheckBatch;
import mcpdb.engine.sql.HealthRows;
import mcpdb.engine.sql.Row;
import mcpdb.engine.sql.SqlHealth;
import mcpdb.engine.sql.SqlReader;
import mcpdb.validation.sql.SqlSyntax;

/** The health of PostgreSQL. */
record PostgresHealth(SqlReader reader, SqlSyntax syntax) implements SqlHealth {
  private static final Rules RULES = new Rules(PostgresHealth.class, "health/rules.txt");

  @Override
  public Optional<Rules> rules() {
    return Optional.of(RULES);
  }

  @Override
  public String remedy(String right, String failure) {
    return failure.contains("[42501]") ? "GRANT pg_read_all_stats TO <this account>;" : "";
  }

  @Override
  public Observed<?> interpret(Lease lease, Check check, List<Row> rows, CheckBatch batch) {
    return switch (check.subject()) {
      case "narrow foreign keys" -> narrowKeys(lease, rows);
      case "sequences behind their columns" -> confirmed(lease, rows);
      default -> HealthRows.observe(rows);
    };
  }

  /** The command line and a database's own settings override ALTER SYSTEM. */
  @Override
  public Finding fitted(Finding finding, Row facts) {
    if (!finding.nextStep().contains("ALTER SYSTEM")) {
      return finding;
    }
    List<String> words = List.of(finding.text().split("\\W+", -1));
    return facts.list("overrides").stream()
        .map(override -> override.split(" ", 2))
        .filter(override -> words.contains(override[0]))
        .findFirst()
        .map(override -> new Finding(finding.severity(), finding.text(), override[1]))
        .orElse(finding);
  }

  /** The server makes the comparison, so no stored value leaves it. */
  private Observed<?> confirmed(Lease lease, List<Row> suspects) {
    Row answers = answers(lease, suspects, "confirmation");
    return HealthRows.observe(
        IntStream.range(0, suspects.size())
            .filter(i -> answers.flag("c" + i))
            .mapToObj(suspects::get)
            .toList());
  }

  /** Runs the query that each row has in this column. Their values are named c0, c1 and so on. */
  private Row answers(Lease lease, List<Row> rows, String column) {
    String sql =
        IntStream.range(0, rows.size())
            .mapToObj(i -> "(" + rows.get(i).text(column) + ") AS c" + i)
            .collect(joining(", ", "SELECT ", " FROM pg_is_in_recovery()"));
    return rows.isEmpty() ? Row.of(Map.of()) : reader.rows(lease, sql).get(0);
  }

  /** A key's greatest value is a stored one, so it is not read under masks. */
  private Observed<?> narrowKeys(Lease lease, List<Row> columns) {
    Map<Boolean, List<Row>> byReadable =
        columns.stream()
            .collect(
                Collectors.partitioningBy(
                    column -> !column.text("greatest").isEmpty() && !lease.masks().hasRules()));
    List<Row> readable = requireNonNull(byReadable.get(true));
    Row greatest = answers(lease, readable, "greatest");
    String remedy = "Move it to the key's type before inserts fail.";
    return new Observed<>(
        List.of(),
        IntStream.range(0, readable.size())
            .mapToObj(
                i ->
                    new Gauge(
                        Gauge.Kind.REFERENCE,
                        readable.get(i).text("subject"),
                        greatest.figure("c" + i),
                        readable.get(i).figure("limit_value"),
                        remedy))
            .toList(),
        requireNonNull(byReadable.get(false)).stream()
            .limit(3)
            .map(
                column ->
                    Finding.notice(
                        "column "
                            + column.text("subject")
                            + " is narrower than that key, whose greatest value was not read",
                        ""))
            .toList());
  }

  @Override
  public String dropIndex(TableName table, String index) {
    return "DROP INDEX CONCURRENTLY "
        + new TableName(table.schema(), index).render(syntax::quote)
        + ";";
  }

  @Override
  public boolean keepsToOneDatabase() {
    return true;
  }
}
