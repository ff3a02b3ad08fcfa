package mcpdb.schema;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mcpdb.contract.HostedSqlDatabase;
import mcpdb.contract.SqlDatabase;
import mcpdb.engine.clickhouse.ClickhouseDatabase;
import mcpdb.engine.mysql.MysqlDatabase;
import mcpdb.engine.postgres.PostgresDatabase;
import mcpdb.engine.sqlite.SqliteDatabase;
import mcpdb.testing.Answer;
import mcpdb.testing.McpClient;
import mcpdb.testing.Needs;
import mcpdb.testing.Programs;
import mcpdb.testing.Run;
import mcpdb.testing.Urls;
import org.junit.jupiter.api.Test;

/**
 * Whenever an engine's own dump differs, a comparison reports a difference or says that it did not
 * compare that.
 */
class ComparisonAgainstDumpsIT {
  @Test
  void postgres() throws IOException {
    Needs.version(PostgresDatabase.INSTANCE.url(), "PostgreSQL 15", "NULLS NOT DISTINCT");

    check(PostgresDatabase.INSTANCE, ComparisonAgainstDumpsIT::pgDump, "common", "postgresql");
  }

  @Test
  void mysql() throws IOException {
    Needs.version(MysqlDatabase.MYSQL.url(), "MySQL 8.0.23", "INVISIBLE");

    check(
        MysqlDatabase.MYSQL,
        url -> showCreate(MysqlDatabase.MYSQL, url),
        "common",
        "mysql-family",
        "mysql");
  }

  @Test
  void mariadb() throws IOException {
    check(
        MysqlDatabase.MARIADB,
        url -> showCreate(MysqlDatabase.MARIADB, url),
        "common",
        "mysql-family",
        "mariadb");
  }

  @Test
  void sqlite() throws IOException {
    check(
        SqliteDatabase.INSTANCE,
        url ->
            SqliteDatabase.INSTANCE
                .cells(url, "select sql from sqlite_master order by name")
                .toString(),
        "common",
        "sqlite");
  }

  @Test
  void clickhouse() throws IOException {
    check(
        ClickhouseDatabase.INSTANCE,
        url ->
            ClickhouseDatabase.INSTANCE
                .cells(
                    url,
                    "select replaceAll(create_table_query, database, '') from system.tables where database = currentDatabase() order by name")
                .toString(),
        "clickhouse");
  }

  private static void check(SqlDatabase engine, UnaryOperator<String> dump, String... files)
      throws IOException {
    List<String> faults = new ArrayList<>();
    for (Variations.Family family : Variations.read(files)) {
      String base = engine.fresh(family.base().toArray(String[]::new));
      String baseDump = dump.apply(base);
      Map<String, String> settings =
          new HashMap<>(
              Map.of(
                  "DB_URL",
                  base,
                  "DB_URL_SAME",
                  engine.fresh(family.base().toArray(String[]::new))));
      assertThat(dump.apply(settings.get("DB_URL_SAME"))).isEqualTo(baseDump);
      List<Variations.Variation> variations = family.variations();
      for (int i = 0; i < variations.size(); i++) {
        String url = engine.fresh(variations.get(i).statements().toArray(String[]::new));
        if (dump.apply(url).equals(baseDump)) {
          faults.add(variations.get(i).change() + " does not change the dump");
        }
        settings.put("DB_URL_V" + i, url);
      }
      try (McpClient client = McpClient.start(McpClient.Mode.IN_PROCESS, settings)) {
        Answer same = client.call("compare_schemas", "other_connection", "same");
        assertThat(same.status())
            .as(same.text())
            .startsWith("no differences")
            .doesNotContain("hidden", "lack");
        for (int i = 0; i < variations.size(); i++) {
          String status = client.call("compare_schemas", "other_connection", "v" + i).status();
          String excuse = variations.get(i).excuse();
          if (status.startsWith("no differences")
              && (excuse.isEmpty()
                  || !status.substring(status.indexOf("not compared: ")).contains(excuse))) {
            faults.add(variations.get(i).change() + " gave: " + status);
          }
        }
      }
      drop(engine, settings.values());
    }
    assertThat(faults).isEmpty();
  }

  /** Hundreds of databases would slow the tests that list them. */
  private static void drop(SqlDatabase engine, Collection<String> urls) {
    if (engine instanceof HostedSqlDatabase) {
      engine.execute(
          engine.url(),
          urls.stream()
              .map(
                  url ->
                      "drop database "
                          + Urls.target(url).database()
                          + (engine instanceof PostgresDatabase ? " with (force)" : ""))
              .toArray(String[]::new));
    }
  }

  private static String pgDump(String url) {
    Path program =
        Path.of(
            System.getenv()
                .getOrDefault(
                    "ENGINES_HOME",
                    System.getenv().getOrDefault("TMPDIR", "/tmp") + "/mcp-db-engines"),
            "postgresql-18/bin/pg_dump");
    Run run =
        Run.of(
            new ProcessBuilder(
                (Files.isExecutable(program) ? program : Programs.find("pg_dump")).toString(),
                "--schema-only",
                url),
            "");
    assertThat(run.status()).as(run.err()).isZero();
    return run.out().replaceAll("(?m)^\\\\(un)?restrict .*", "");
  }

  /** The statements that the servers' dump programs are made of. */
  private static String showCreate(SqlDatabase engine, String url) {
    List<String> statements =
        engine.cells(
            url,
"""
select concat('show create ', if(table_type = 'SEQUENCE', 'sequence ', 'table '), table_name) as s from information_schema.tables where table_schema = database()
union all select concat('show create ', routine_type, ' ', routine_name) from information_schema.routines where routine_schema = database()
union all select concat('show create event ', event_name) from information_schema.events where event_schema = database() order by s""");
    return Stream.concat(
            statements.stream(),
            Stream.of(
                "select trigger_name, action_timing, event_manipulation, action_order, action_statement, sql_mode from information_schema.triggers where trigger_schema = database() order by 1"))
        .map(sql -> engine.cells(url, sql).toString())
        .collect(Collectors.joining())
        .replace(Urls.target(url).database(), "");
  }
}
