package mcpdb.engine.sqlserver;

import java.util.List;
import mcpdb.domain.Account;
import mcpdb.domain.Call;
import mcpdb.domain.Finding;
import mcpdb.domain.IndexUse;
import mcpdb.domain.Observed;
import mcpdb.domain.Plan;
import mcpdb.domain.QueryShape;
import mcpdb.domain.Session;
import mcpdb.domain.StatementLoad;
import mcpdb.domain.StoredObject;
import mcpdb.domain.TableName;
import mcpdb.domain.ToolException;
import mcpdb.engine.jdbc.HealthRows;
import mcpdb.engine.jdbc.JdbcInsights;
import mcpdb.engine.jdbc.JdbcReader;
import mcpdb.engine.jdbc.Read;
import mcpdb.engine.jdbc.Row;
import mcpdb.validation.sql.SqlStatement;

/** SQL Server's plans, health and accounts. */
final class SqlServerInsights implements JdbcInsights {
  private static final String GRANT_STATE =
      "In master (on Azure SQL Database, VIEW DATABASE STATE in this database):\nGRANT VIEW SERVER STATE TO <this login>;";
  private static final String GRANT_DEFINITION = "GRANT VIEW DEFINITION TO <this account>;";

  private final JdbcReader reader;
  private final SqlServerLogin login;

  SqlServerInsights(JdbcReader reader, SqlServerLogin login) {
    this.login = login;
    this.reader = reader;
  }

  @Override
  public Plan explain(Call call, SqlStatement statement, QueryShape shape, boolean analyze) {
    Showplan plan = new Showplan(call, analyze);
    reader.guarded(
        call,
        List.of(statement),
        List.of(new Read(statement.text(), List.of(), 0, plan, warning -> {})));
    if (plan.xml().isEmpty()) {
      throw ToolException.failed(
          "the server sent no plan for "
              + plan.option()
              + ". A statement that reads no table has none.");
    }
    return SqlServerPlans.read(plan.xml(), shape);
  }

  @Override
  public Observed<Session> activity(Call call) {
    Observed<Session> sessions = locks(call);
    // Without the right, the count would be of this session alone.
    return sessions.findings().isEmpty()
        ? sessions.and(HealthRows.gauges(reader.resource(call, "connections")))
        : sessions;
  }

  @Override
  public Observed<Session> locks(Call call) {
    return HealthRows.attempt(
        "sessions", GRANT_STATE, () -> HealthRows.sessions(reader.resource(call, "sessions")));
  }

  @Override
  public Observed<StatementLoad> slowQueries(Call call) {
    return HealthRows.attempt(
        "slow queries",
        GRANT_STATE,
        () -> {
          Row features = features(call);
          List<Row> stored =
              features.flag("query_store") || features.flag("azure")
                  ? reader.resource(call, "query_store")
                  : List.of();
          return stored.isEmpty()
              ? HealthRows.statements(reader.resource(call, "plan_cache"))
                  .and(
                      Observed.only(
                          Finding.info(
                              "from the plan cache, which forgets a statement with its plan")))
              : HealthRows.statements(stored)
                  .and(Observed.only(Finding.info("from Query Store, over the last 24 hours")));
        });
  }

  @Override
  public Observed<IndexUse> indexUse(Call call) {
    return HealthRows.attempt(
        "index use",
        GRANT_STATE + "\nand here:\n" + GRANT_DEFINITION,
        () -> HealthRows.indexUse(reader.resource(call, "index_use")));
  }

  @Override
  public Observed<StoredObject> storage(Call call) {
    return HealthRows.attempt(
            "table sizes",
            GRANT_DEFINITION,
            () -> HealthRows.objects(reader.resource(call, "largest")))
        .and(
            HealthRows.attempt(
                "sequences",
                GRANT_DEFINITION,
                () -> HealthRows.gauges(reader.resource(call, "sequences"))))
        .and(
            HealthRows.attempt(
                "files",
                GRANT_DEFINITION,
                () ->
                    HealthRows.<StoredObject>gauges(reader.resource(call, "files"))
                        .and(HealthRows.findings(reader.resource(call, "storage_findings")))));
  }

  @Override
  public Observed<Void> replication(Call call) {
    return HealthRows.attempt(
        "replication",
        GRANT_STATE,
        () -> {
          Row features = features(call);
          if (features.flag("azure")) {
            return HealthRows.gauges(reader.resource(call, "geo_replication_lag"));
          }
          return features.flag("availability_groups")
              ? HealthRows.<Void>gauges(reader.resource(call, "replication_lag"))
                  .and(HealthRows.findings(reader.resource(call, "replication_findings")))
              : Observed.of(List.of());
        });
  }

  private Row features(Call call) {
    return reader.resource(call, "features").get(0);
  }

  @Override
  public String dropIndex(TableName table, String index) {
    return "DROP INDEX "
        + SqlServerSyntax.SYNTAX.quote(index)
        + " ON "
        + table.render(SqlServerSyntax.SYNTAX::quote)
        + ";";
  }

  @Override
  public Account account(Call call) {
    Row row = reader.resource(call, "account").get(0);
    String statements =
        """
        USE master;
        CREATE LOGIN mcp_reader WITH PASSWORD = '<choose one>';
        GRANT VIEW SERVER STATE TO mcp_reader;
        USE %s;
        CREATE USER mcp_reader FOR LOGIN mcp_reader;
        ALTER ROLE db_datareader ADD MEMBER mcp_reader;
        GRANT VIEW DEFINITION, SHOWPLAN TO mcp_reader;"""
            .formatted(SqlServerSyntax.SYNTAX.quote(row.text("database_name")));
    return new Account(
        row.text("user_name"),
        login.isEncrypted() ? "on" : "",
        row.flag("is_superuser"),
        reader.resource(call, "excess_rights").stream().map(Row::first).toList(),
        "",
        statements);
  }
}
