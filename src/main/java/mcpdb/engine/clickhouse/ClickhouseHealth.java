package mcpdb.engine.clickhouse;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.List;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.engine.sql.Check;
import mcpdb.engine.sql.Check.Topic;
import mcpdb.engine.sql.SqlHealth;
import mcpdb.engine.sql.SqlReader;
import mcpdb.validation.sql.SqlSyntax;

/** The health of ClickHouse. */
record ClickhouseHealth(SqlReader reader, SqlSyntax syntax, ConnectionTarget target)
    implements SqlHealth {
  @Override
  public List<Check> checks() {
    return List.of(
        Check.of(Topic.ACTIVITY, "running queries", grants("processes"), "processes"),
        Check.absent(
            Topic.LOCKS,
            "ClickHouse has no row locks and no view of lock waits. Stuck mutations and merges are under storage."),
        Check.of(
            Topic.SLOW_QUERIES,
            "slow queries",
            "Turn query_log on in the server's configuration if it is off, and run:\n"
                + grants("query_log"),
            "slow_queries"),
        Check.absent(
            Topic.INDEXES,
            "ClickHouse does not count how often an index is used; explain_query shows what one skips."),
        Check.required(Topic.STORAGE, "largest"),
        Check.of(Topic.STORAGE, "parts", grants("parts", "merge_tree_settings"), "parts"),
        Check.of(
            Topic.STORAGE, "mutations and merges", grants("mutations", "merges"), "background"),
        Check.of(Topic.STORAGE, "disks", grants("disks"), "disks"),
        Check.of(
            Topic.REPLICATION,
            "replicas",
            grants("replicas"),
            "replication_lag",
            "replication_findings"));
  }

  private String grants(String... systemTables) {
    return Arrays.stream(systemTables)
        .map(table -> grant(target.user(), table))
        .collect(joining("\n"));
  }

  String grant(String user, String systemTable) {
    return "GRANT SELECT ON system." + systemTable + " TO " + syntax.quote(user) + ";";
  }

  @Override
  public String dropIndex(TableName table, String index) {
    return "ALTER TABLE "
        + table.render(syntax::quote)
        + " DROP INDEX "
        + syntax.quote(index)
        + ";";
  }
}
