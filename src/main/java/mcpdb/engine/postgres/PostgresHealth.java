package mcpdb.engine.postgres;

import java.util.List;
import mcpdb.domain.call.Lease;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.health.Finding;
import mcpdb.domain.health.Observed;
import mcpdb.domain.health.StatementLoad;
import mcpdb.engine.sql.Check;
import mcpdb.engine.sql.Check.Topic;
import mcpdb.engine.sql.HealthRows;
import mcpdb.engine.sql.Row;
import mcpdb.engine.sql.SqlHealth;
import mcpdb.engine.sql.SqlReader;
import mcpdb.validation.sql.SqlSyntax;

/** The health of PostgreSQL. */
record PostgresHealth(SqlReader reader, SqlSyntax syntax) implements SqlHealth {
  private static final String GRANT_STATISTICS = "GRANT pg_read_all_stats TO <this account>;";

  @Override
  public List<Check> checks() {
    return List.of(
        Check.of(Topic.ACTIVITY, "sessions", GRANT_STATISTICS, "sessions", "hidden_sessions"),
        Check.required(Topic.ACTIVITY, "connections"),
        Check.of(Topic.LOCKS, "sessions", GRANT_STATISTICS, "sessions", "hidden_sessions"),
        Check.of(Topic.INDEXES, "index use", GRANT_STATISTICS, "index_use"),
        Check.of(
            Topic.STORAGE,
            "storage",
            GRANT_STATISTICS,
            "largest",
            "storage_gauges",
            "storage_findings"),
        Check.of(
            Topic.REPLICATION,
            "replication",
            GRANT_STATISTICS,
            "replication_lag",
            "replication_findings"));
  }

  @Override
  public Observed<StatementLoad> slowQueries(Lease lease) {
    String install =
        "Add pg_stat_statements to shared_preload_libraries, restart, and run:\nCREATE EXTENSION pg_stat_statements;";
    List<Row> view = reader.resource(lease, "statements_view");
    if (view.isEmpty()) {
      return Observed.only(
          Finding.unchecked(
              "slow queries: the extension pg_stat_statements is not installed in this database",
              install));
    }
    String sql =
        reader
            .resources(lease)
            .get("slow_queries")
            .replace("{view}", view.get(0).text("name"))
            .replace("{total}", view.get(0).text("total"));
    return Observed.attempt(
        "slow queries",
        install,
        () ->
            HealthRows.statements(reader.rows(lease, sql))
                .and(HealthRows.findings(reader.resource(lease, "hidden_statements"))));
  }

  @Override
  public String dropIndex(TableName table, String index) {
    return "DROP INDEX CONCURRENTLY "
        + new TableName(table.schema(), index).render(syntax::quote)
        + ";";
  }
}
