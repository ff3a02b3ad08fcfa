package mcpdb.engine.postgres;

import java.util.List;
import mcpdb.domain.call.Lease;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.health.Account;
import mcpdb.domain.health.Finding;
import mcpdb.domain.health.Observed;
import mcpdb.domain.health.StatementLoad;
import mcpdb.domain.plan.Plan;
import mcpdb.domain.plan.QueryShape;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.engine.sql.Check;
import mcpdb.engine.sql.Check.Topic;
import mcpdb.engine.sql.HealthRows;
import mcpdb.engine.sql.Row;
import mcpdb.engine.sql.SqlInsights;
import mcpdb.engine.sql.SqlReader;
import mcpdb.validation.sql.SqlStatement;
import mcpdb.validation.sql.SqlSyntax;

/** PostgreSQL's plans, health and accounts. */
record PostgresInsights(SqlReader reader, SqlSyntax syntax, ConnectionTarget target)
    implements SqlInsights {
  private static final String GRANT_STATISTICS = "GRANT pg_read_all_stats TO <this account>;";

  @Override
  public Plan explain(Lease lease, SqlStatement statement, QueryShape shape, boolean analyze) {
    String json =
        reader
            .guarded(
                lease,
                statement,
                "EXPLAIN (FORMAT JSON" + (analyze ? ", ANALYZE" : "") + ") " + statement.text())
            .get(0)
            .first();
    return new Plan(List.of(PostgresPlans.root(json)), shape, List.of());
  }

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

  @Override
  public Account account(Lease lease) {
    Row row = reader.resource(lease, "account").get(0);
    String statements =
        """
        CREATE ROLE mcp_reader LOGIN PASSWORD '<choose one>';
        GRANT CONNECT ON DATABASE %s TO mcp_reader;
        GRANT pg_read_all_stats TO mcp_reader;"""
            .formatted(syntax.quote(target.database()));
    if (!row.list("schemas").isEmpty()) {
      // pg_read_all_data would be shorter, but it also opens the catalogs that hold passwords.
      statements +=
          """

        -- In this database. Repeat these for a new schema, and the last two for a new role that creates tables.
        GRANT USAGE ON SCHEMA %1$s TO mcp_reader;
        GRANT SELECT ON ALL TABLES IN SCHEMA %1$s TO mcp_reader;
        GRANT SELECT ON ALL SEQUENCES IN SCHEMA %1$s TO mcp_reader;
        ALTER DEFAULT PRIVILEGES FOR ROLE %2$s IN SCHEMA %1$s GRANT SELECT ON TABLES TO mcp_reader;
        ALTER DEFAULT PRIVILEGES FOR ROLE %2$s IN SCHEMA %1$s GRANT SELECT ON SEQUENCES TO mcp_reader;"""
              .formatted(quoted(row.list("schemas")), quoted(row.list("owners")));
    }
    return new Account(
            row.text("user_name"),
            row.text("encryption"),
            row.flag("is_superuser"),
            row.list("excess"),
            "",
            statements)
        .reading(row.list("credential_stores"));
  }

  private String quoted(List<String> names) {
    return String.join(", ", names.stream().map(syntax::quote).toList());
  }
}
