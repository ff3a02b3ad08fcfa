package mcpdb.engine.clickhouse;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mcpdb.domain.call.Lease;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.health.Account;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.engine.sql.AccountReader;
import mcpdb.engine.sql.Row;
import mcpdb.engine.sql.SqlReader;
import mcpdb.validation.sql.SqlSyntax;

/** The account in use on ClickHouse, and the one to create instead. */
record ClickhouseAccounts(SqlReader reader, SqlSyntax syntax, ConnectionTarget target)
    implements AccountReader {
  private static final List<String> HEALTH_TABLES =
      SqlSyntax.words(
          "processes errors query_log parts detached_parts merges mutations disks dictionaries view_refreshes kafka_consumers replicas distribution_queue metrics events server_settings merge_tree_settings");

  private static final Pattern GRANT = Pattern.compile("GRANT (.+) ON (\\S+) TO .*");

  private static final Pattern READING = Pattern.compile("SELECT|SHOW.*|dictGet|CHECK|USAGE");

  /** Each place that shows secrets, with the rights that make it do so. */
  private static final Map<String, String> SECRET_RIGHTS =
      Map.of(
          "named collections", "ALL|NAMED COLLECTION ADMIN|SHOW NAMED COLLECTIONS SECRETS",
          "definitions, where the server's settings display secrets",
              "ALL|displaySecretsInShowAndSelect");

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
    // At readonly=1 no grant lets it write, and it cannot lift the setting.
    if (row.flag("is_read_only")) {
      excess.clear();
      superuser = false;
    }
    String statements =
        "CREATE USER mcp_reader IDENTIFIED BY '<choose one>';\nGRANT SELECT, dictGet ON "
            + syntax.quote(row.text("database_name"))
            + ".* TO mcp_reader;\nGRANT SHOW ROW POLICIES ON *.* TO mcp_reader;\n"
            + HEALTH_TABLES.stream()
                .map(table -> "GRANT SELECT ON system." + table + " TO mcp_reader;")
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
