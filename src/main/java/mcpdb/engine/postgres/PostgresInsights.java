package mcpdb.engine.postgres;

import java.util.List;
import mcpdb.domain.Account;
import mcpdb.domain.Call;
import mcpdb.domain.ConnectionTarget;
import mcpdb.domain.Finding;
import mcpdb.domain.IndexUse;
import mcpdb.domain.Observed;
import mcpdb.domain.Plan;
import mcpdb.domain.QueryShape;
import mcpdb.domain.Session;
import mcpdb.domain.StatementLoad;
import mcpdb.domain.StoredObject;
import mcpdb.domain.TableName;
import mcpdb.engine.jdbc.HealthRows;
import mcpdb.engine.jdbc.JdbcInsights;
import mcpdb.engine.jdbc.JdbcReader;
import mcpdb.engine.jdbc.Row;
import mcpdb.validation.sql.SqlStatement;
import mcpdb.validation.sql.SqlSyntax;

/** PostgreSQL's plans, health and accounts. */
final class PostgresInsights implements JdbcInsights {
  private static final String GRANT_STATISTICS = "GRANT pg_read_all_stats TO <this account>;";

  private final JdbcReader reader;
  private final SqlSyntax syntax;
  private final ConnectionTarget target;

  PostgresInsights(JdbcReader reader, SqlSyntax syntax, ConnectionTarget target) {
    this.reader = reader;
    this.syntax = syntax;
    this.target = target;
  }

  @Override
  public Plan explain(Call call, SqlStatement statement, QueryShape shape, boolean analyze) {
    String json =
        reader
            .guarded(
                call,
                statement,
                "EXPLAIN (FORMAT JSON" + (analyze ? ", ANALYZE" : "") + ") " + statement.text())
            .get(0)
            .first();
    return new Plan(List.of(PostgresPlans.root(json)), shape, List.of());
  }

  @Override
  public Observed<Session> activity(Call call) {
    return locks(call).and(HealthRows.gauges(reader.resource(call, "connections")));
  }

  @Override
  public Observed<Session> locks(Call call) {
    return HealthRows.attempt(
        "sessions",
        GRANT_STATISTICS,
        () ->
            HealthRows.sessions(reader.resource(call, "sessions"))
                .and(hidden(call, "other accounts' statements and their ages")));
  }

  @Override
  public Observed<StatementLoad> slowQueries(Call call) {
    String install =
        "Add pg_stat_statements to shared_preload_libraries, restart, and run:\nCREATE EXTENSION pg_stat_statements;";
    List<Row> view = reader.resource(call, "statements_view");
    if (view.isEmpty()) {
      return Observed.only(
          Finding.unchecked(
              "slow queries: the extension pg_stat_statements is not installed in this database",
              install));
    }
    String sql =
        reader
            .resources(call)
            .get("slow_queries")
            .replace("{view}", view.get(0).text("name"))
            .replace("{total}", view.get(0).text("total"));
    return HealthRows.attempt(
        "slow queries",
        install,
        () ->
            HealthRows.statements(reader.rows(call, sql))
                .and(hidden(call, "other accounts' statements")));
  }

  private <T> Observed<T> hidden(Call call, String what) {
    return reader.resource(call, "sees_others").get(0).flag("sees")
        ? Observed.of(List.of())
        : Observed.only(
            Finding.unchecked(what + " are hidden from this account", GRANT_STATISTICS));
  }

  @Override
  public Observed<IndexUse> indexUse(Call call) {
    return HealthRows.attempt(
        "index use",
        GRANT_STATISTICS,
        () -> HealthRows.indexUse(reader.resource(call, "index_use")));
  }

  @Override
  public Observed<StoredObject> storage(Call call) {
    return HealthRows.attempt(
        "storage",
        GRANT_STATISTICS,
        () ->
            HealthRows.objects(reader.resource(call, "largest"))
                .and(HealthRows.gauges(reader.resource(call, "storage_gauges")))
                .and(HealthRows.findings(reader.resource(call, "storage_findings"))));
  }

  @Override
  public Observed<Void> replication(Call call) {
    return HealthRows.attempt(
        "replication",
        GRANT_STATISTICS,
        () ->
            HealthRows.<Void>gauges(reader.resource(call, "replication_lag"))
                .and(HealthRows.findings(reader.resource(call, "replication_findings"))));
  }

  @Override
  public String dropIndex(TableName table, String index) {
    return "DROP INDEX CONCURRENTLY "
        + new TableName(table.schema(), index).render(syntax::quote)
        + ";";
  }

  @Override
  public Account account(Call call) {
    Row row = reader.resource(call, "account").get(0);
    String statements =
        """
        CREATE ROLE mcp_reader LOGIN PASSWORD '<choose one>';
        GRANT CONNECT ON DATABASE %s TO mcp_reader;
        GRANT pg_read_all_data, pg_read_all_stats TO mcp_reader;"""
            .formatted(syntax.quote(target.database()));
    return new Account(
        row.text("user_name"),
        row.text("encryption"),
        row.flag("is_superuser"),
        row.list("excess"),
        "",
        statements);
  }
}
