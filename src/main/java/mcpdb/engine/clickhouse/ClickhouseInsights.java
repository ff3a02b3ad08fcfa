package mcpdb.engine.clickhouse;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mcpdb.domain.call.Lease;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.health.Account;
import mcpdb.domain.plan.Plan;
import mcpdb.domain.plan.PlanNode;
import mcpdb.domain.plan.QueryShape;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.engine.sql.Check;
import mcpdb.engine.sql.Check.Topic;
import mcpdb.engine.sql.Row;
import mcpdb.engine.sql.SqlInsights;
import mcpdb.engine.sql.SqlReader;
import mcpdb.validation.sql.SqlStatement;
import mcpdb.validation.sql.SqlSyntax;

/** ClickHouse's plans, health and accounts. */
record ClickhouseInsights(SqlReader reader, SqlSyntax syntax, ConnectionTarget target)
    implements SqlInsights {
  private static final List<String> HEALTH_TABLES =
      SqlSyntax.words(
          "processes query_log parts merges mutations merge_tree_settings disks replicas");
  private static final Pattern GRANT = Pattern.compile("GRANT (.+) ON (\\S+) TO .*");
  private static final Pattern READING = Pattern.compile("SELECT|SHOW.*|dictGet|CHECK|USAGE");

  /** Each place that shows secrets, with the rights that make it do so. */
  private static final Map<String, String> SECRET_RIGHTS =
      Map.of(
          "named collections", "ALL|NAMED COLLECTION ADMIN|SHOW NAMED COLLECTIONS SECRETS",
          "definitions, where the server's settings display secrets",
              "ALL|displaySecretsInShowAndSelect");

  @Override
  public Plan explain(Lease lease, SqlStatement statement, QueryShape shape, boolean analyze) {
    // Only the actions tell a read's filter, and a join's kind and condition.
    JsonNode top =
        ClickhousePlans.top(
            reader
                .guarded(
                    lease,
                    statement,
                    "EXPLAIN json = 1, indexes = 1, actions = 1 " + statement.text())
                .stream()
                .map(Row::first)
                .collect(joining("\n")));
    List<String> tables = ClickhousePlans.tablesIn(top).distinct().toList();
    List<Row> keys =
        tables.isEmpty()
            ? List.of()
            : reader.rows(
                lease,
                reader
                    .resources(lease)
                    .get("sorting_keys")
                    .replace("{tables}", String.join(",", Collections.nCopies(tables.size(), "?"))),
                tables.toArray(String[]::new));
    PlanNode root = new ClickhousePlans(keys).node(top, false);
    if (analyze) {
      long start = System.nanoTime();
      long rows = reader.drain(lease, statement);
      root =
          PlanNode.of("Result")
              .actual((double) rows, 1, (System.nanoTime() - start) / 1e6)
              .build(List.of(root));
    }
    return new Plan(List.of(root), shape, List.of());
  }

  /**
   * What helps is another sorting key, a projection or a skipping index, and which depends on the
   * data.
   */
  @Override
  public Optional<String> createIndex(String name, String table, String keys) {
    return Optional.empty();
  }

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

  private String grant(String user, String systemTable) {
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

  @Override
  public Account account(Lease lease) {
    Row row = reader.resource(lease, "account").get(0);
    List<String> excess = new ArrayList<>();
    Set<String> stores = new TreeSet<>();
    boolean superuser = false;
    String unchecked = "";
    try {
      for (Row line : reader.rows(lease, "SHOW GRANTS FINAL")) {
        SECRET_RIGHTS.forEach(
            (store, rights) -> {
              String among = " (.*, )?(" + rights + ")(, .*)? ON ";
              if (line.first().matches("GRANT" + among + ".*")) {
                stores.add(store);
              } else if (line.first().matches("REVOKE" + among + "\\*(\\.\\*)? FROM .*")) {
                stores.remove(store);
              }
            });
        Matcher grant = GRANT.matcher(line.first());
        List<String> rights =
            !grant.matches()
                ? List.of()
                : Arrays.stream(grant.group(1).replaceAll("\\([^)]*\\)", "").split(", ", -1))
                    .filter(right -> !READING.matcher(right).matches())
                    .toList();
        if (!rights.isEmpty()) {
          excess.add(
              rights.stream().limit(6).collect(joining(", "))
                  + (rights.size() > 6 ? " and more" : "")
                  + " on "
                  + grant.group(2));
          superuser |=
              grant.group(2).equals("*.*")
                  && (rights.contains("ALL") || rights.containsAll(List.of("DROP", "SYSTEM")));
        }
      }
    } catch (ToolException e) {
      if (e.kind() != ErrorKind.QUERY_FAILED) {
        throw e;
      }
      unchecked = "grants: " + e.getMessage();
    }
    String statements =
        "CREATE USER mcp_reader IDENTIFIED BY '<choose one>';\nGRANT SELECT ON "
            + syntax.quote(row.text("database_name"))
            + ".* TO mcp_reader;\nGRANT SHOW ROW POLICIES ON *.* TO mcp_reader;\n"
            + HEALTH_TABLES.stream()
                .map(table -> grant("mcp_reader", table))
                .collect(joining("\n"));
    return new Account(
            row.text("user_name"),
            target.tls().mode().isRequired() ? "TLS" : "",
            superuser,
            excess,
            unchecked,
            statements)
        .reading(List.copyOf(stores));
  }
}
