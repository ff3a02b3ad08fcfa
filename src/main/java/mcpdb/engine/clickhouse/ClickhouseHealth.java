package mcpdb.engine.clickhouse;

import static java.util.stream.Collectors.joining;

import java.util.Optional;
import java.util.stream.Stream;
import mcpdb.domain.call.Deferred;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.health.Topic;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.domain.text.Texts;
import mcpdb.driver.HealthChecks;
import mcpdb.driver.Rules;
import mcpdb.engine.sql.CheckBatch;
import mcpdb.engine.sql.Row;
import mcpdb.engine.sql.SqlHealth;
import mcpdb.engine.sql.SqlReader;
import mcpdb.validation.sql.SqlSyntax;

/** The health of ClickHouse. */
record ClickhouseHealth(SqlReader reader, SqlSyntax syntax, ConnectionTarget target)
    implements SqlHealth {
  private static final Rules RULES = new Rules(ClickhouseHealth.class, "health/rules.txt");

  @Override
  public Optional<Rules> rules() {
    return Optional.of(RULES);
  }

  /** A right is a list of system tables. */
  @Override
  public String remedy(String right, String failure) {
    return !failure.contains("ACCESS_DENIED")
        ? ""
        : Stream.of(Texts.words(right))
            .map(
                table ->
                    "GRANT SELECT ON system." + table + " TO " + syntax.quote(target.user()) + ";")
            .collect(joining("\n"));
  }

  @Override
  public Optional<String> asJson(String query) {
    return Optional.of("formatRow('JSONEachRow', checked.*)");
  }

  @Override
  public void addOwn(HealthChecks checks, Row facts, Deferred<CheckBatch> batch) {
    checks.absent(
        Topic.LOCKS,
        "ClickHouse has no row locks and no view of lock waits. Stuck mutations and merges are under storage.");
    checks.absent(
        Topic.INDEXES,
        "ClickHouse does not count how often an index is used; explain_query shows what one skips.");
  }

  @Override
  public String dropIndex(TableName table, String index) {
    return "ALTER TABLE "
        + table.render(syntax::quote)
        + " DROP INDEX "
        + syntax.quote(index)
        + ";";
  }

  @Override
  public boolean keepsToOneDatabase() {
    return true;
  }
}
