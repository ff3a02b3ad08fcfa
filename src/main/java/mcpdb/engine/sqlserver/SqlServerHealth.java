package mcpdb.engine.sqlserver;

import java.util.List;
import mcpdb.domain.call.Lease;
import mcpdb.domain.health.Finding;
import mcpdb.domain.health.Observed;
import mcpdb.domain.health.Session;
import mcpdb.domain.health.StatementLoad;
import mcpdb.engine.sql.Check;
import mcpdb.engine.sql.Check.Topic;
import mcpdb.engine.sql.HealthRows;
import mcpdb.engine.sql.Row;
import mcpdb.engine.sql.SqlHealth;
import mcpdb.engine.sql.SqlReader;

/** The health of SQL Server. */
record SqlServerHealth(SqlReader reader) implements SqlHealth {
  private static final String GRANT_STATE =
      "In master (on Azure SQL Database, VIEW DATABASE STATE in this database):\nGRANT VIEW SERVER STATE TO <this login>;";

  private static final String GRANT_DEFINITION = "GRANT VIEW DEFINITION TO <this account>;";

  @Override
  public List<Check> checks() {
    return List.of(
        Check.of(Topic.LOCKS, "sessions", GRANT_STATE, "sessions"),
        Check.of(
            Topic.INDEXES,
            "index use",
            GRANT_STATE + "\nand here:\n" + GRANT_DEFINITION,
            "index_use"),
        Check.of(Topic.STORAGE, "table sizes", GRANT_DEFINITION, "largest"),
        Check.of(Topic.STORAGE, "sequences", GRANT_DEFINITION, "sequences"),
        Check.of(Topic.STORAGE, "files", GRANT_DEFINITION, "files", "storage_findings"));
  }

  @Override
  public Observed<Session> activity(Lease lease) {
    Observed<Session> sessions = locks(lease);
    // Without the right, the count would be of this session alone.
    return sessions.findings().isEmpty()
        ? sessions.and(HealthRows.gauges(reader.resource(lease, "connections")))
        : sessions;
  }

  @Override
  public Observed<StatementLoad> slowQueries(Lease lease) {
    return Observed.attempt(
        "slow queries",
        GRANT_STATE,
        () -> {
          Row features = features(lease);
          List<Row> stored =
              features.flag("query_store") || features.flag("azure")
                  ? reader.resource(lease, "query_store")
                  : List.of();
          return stored.isEmpty()
              ? HealthRows.statements(reader.resource(lease, "plan_cache"))
                  .and(
                      Observed.only(
                          Finding.info(
                              "from the plan cache, which forgets a statement with its plan")))
              : HealthRows.statements(stored)
                  .and(Observed.only(Finding.info("from Query Store, over the last 24 hours")));
        });
  }

  @Override
  public Observed<Void> replication(Lease lease) {
    return Observed.attempt(
        "replication",
        GRANT_STATE,
        () -> {
          Row features = features(lease);
          if (features.flag("azure")) {
            return HealthRows.gauges(reader.resource(lease, "geo_replication_lag"));
          }
          return features.flag("availability_groups")
              ? HealthRows.<Void>gauges(reader.resource(lease, "replication_lag"))
                  .and(HealthRows.findings(reader.resource(lease, "replication_findings")))
              : Observed.none();
        });
  }

  private Row features(Lease lease) {
    return reader.resource(lease, "features").get(0);
  }
}
