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
    return check.subject().equals("narrow foreign keys")
        ? narrowKeys(lease, rows)
        : HealthRows.observe(rows);
  }

  /** A key's greatest value is a stored one, so it is not read under masks. */
  private Observed<?> narrowKeys(Lease lease, List<Row> columns) {
    Map<Boolean, List<Row>> byReadable =
        columns.stream()
            .collect(
                Collectors.partitioningBy(
                    column -> !column.text("greatest").isEmpty() && !lease.masks().hasRules()));
    List<Row> readable = requireNonNull(byReadable.get(true));
    String sql =
        IntStream.range(0, readable.size())
            .mapToObj(i -> "(" + readable.get(i).text("greatest") + ") AS c" + i)
            .collect(joining(", ", "SELECT ", " FROM pg_is_in_recovery()"));
    Row greatest = readable.isEmpty() ? Row.of(Map.of()) : reader.rows(lease, sql).get(0);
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
}
