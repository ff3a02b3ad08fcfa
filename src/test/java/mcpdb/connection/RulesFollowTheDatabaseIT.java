package mcpdb.connection;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import mcpdb.cli.SetupEntry;
import mcpdb.domain.error.ErrorKind;
import mcpdb.engine.postgres.PostgresDatabase;
import mcpdb.engine.redis.RedisDatabase;
import mcpdb.engine.sqlite.SqliteDatabase;
import mcpdb.json.Json;
import mcpdb.testing.Jar;
import mcpdb.testing.McpClient;
import mcpdb.testing.Run;
import mcpdb.testing.Urls;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RulesFollowTheDatabaseIT {
  private static final String[] TABLES = {
    "create table payroll (id int)", "create table orders (id int)"
  };

  @TempDir Path folder;

  private static McpClient start(Map<String, String> settings) {
    return McpClient.start(McpClient.Mode.IN_PROCESS, settings);
  }

  private static void assertHidden(McpClient client, Object... arguments) {
    assertThat(client.call("list_tables", arguments).ok())
        .contains("orders")
        .doesNotContain("payroll");
  }

  @Test
  void everyWayToTheDatabaseKeepsItsRulesAndAnotherDatabaseIsUnaffected() {
    String prod = PostgresDatabase.INSTANCE.fresh(TABLES);
    String staging = PostgresDatabase.INSTANCE.fresh(TABLES);
    String name = Urls.target(prod).database();
    try (McpClient client =
        start(
            Map.of(
                "DB_URL_PROD",
                prod,
                "DB_HIDE_PROD",
                "payroll",
                "DB_URL_TWIN",
                prod.replace("127.0.0.1", "localhost"),
                "DB_URL_STAGING",
                staging))) {
      assertHidden(client, "connection", "prod");
      assertHidden(client, "connection", "twin");
      assertHidden(client, "connection", "staging", "database", name);
      client.call("use_connection", "connection", "staging").ok();
      assertThat(client.call("list_tables").ok()).contains("payroll");
      client.call("use_database", "database", name).ok();
      assertHidden(client);
      client.call("connect", "url", prod).ok();
      assertHidden(client);
      client.call("connect", "url", staging).ok();
      assertHidden(client, "database", name);
    }
  }

  @Test
  void aFileKeepsItsRulesByAnyPathOrLink() throws IOException {
    Path file =
        Files.copy(
            Path.of(Urls.target(SqliteDatabase.INSTANCE.fresh(TABLES)).database()),
            folder.resolve("a.db"));
    Path link = Files.createSymbolicLink(folder.resolve("link.db"), file);
    try (McpClient client =
        start(
            Map.of(
                "DB_URL",
                "sqlite://" + file,
                "DB_HIDE_DEFAULT",
                "payroll",
                "DB_URL_DOTS",
                "sqlite://" + folder + "/./a.db",
                "DB_URL_SOFT",
                "sqlite://" + link,
                "DB_URL_HARD",
                "sqlite://" + Files.createLink(folder.resolve("hard.db"), file),
                "DB_URL_COPY",
                "sqlite://" + Files.copy(file, folder.resolve("copy.db")),
                "DB_CONNECT_ALLOW",
                folder.toString()))) {
      for (String profile : List.of("default", "dots", "soft", "hard")) {
        assertHidden(client, "connection", profile);
      }
      assertThat(client.call("list_tables", "connection", "copy").ok()).contains("payroll");
      client.call("connect", "url", "sqlite://" + link).ok();
      assertHidden(client);
    }
  }

  @Test
  void aMalformedRuleLeavesNoOtherWayToItsDatabase() {
    String url = SqliteDatabase.INSTANCE.fresh(TABLES);
    try (McpClient client =
        start(
            Map.of(
                "DB_URL_A",
                url,
                "DB_HIDE_A",
                "payroll;audit",
                "DB_URL_B",
                url,
                "DB_URL_C",
                SqliteDatabase.INSTANCE.fresh(TABLES),
                "DB_CONNECT_ALLOW",
                "*"))) {
      assertThat(client.call("list_tables").error(ErrorKind.CANNOT_CONNECT)).contains("DB_HIDE_A");
      assertThat(client.call("list_tables", "connection", "b").text()).doesNotContain("payroll");
      assertThat(client.call("list_tables", "connection", "c").ok()).contains("payroll");
      client.call("connect", "url", url).ok();
      assertThat(client.call("list_tables").text()).doesNotContain("payroll");
    }
  }

  @Test
  void aRedisDatabaseIsTheSameWithLeadingZeros() {
    String url = RedisDatabase.REDIS.url();
    try (McpClient client =
        start(
            Map.of(
                "DB_URL_A", url, "DB_HIDE_A", "people", "DB_URL_B", Urls.withDatabase(url, "0")))) {
      assertThat(
              client
                  .call(
                      "list_tables",
                      "connection",
                      "b",
                      "database",
                      "0" + Urls.target(url).database())
                  .ok())
          .contains("counter")
          .doesNotContain("people");
    }
  }

  private Run setup(Map<String, String> settings) {
    ProcessBuilder jar = Jar.process(settings, "setup").directory(folder.toFile());
    jar.environment().put("XDG_CACHE_HOME", folder.toString());
    return Run.of(jar, "");
  }

  private static void assertEntryHides(Run setup) {
    try (McpClient client = SetupEntry.of(setup).start(Jar.PATH.getParent())) {
      assertHidden(client);
    }
  }

  @Test
  void setupCarriesTheRulesOverAndWarnsOfThoseThatAreNotRead() throws IOException {
    String url = SqliteDatabase.INSTANCE.fresh(TABLES);
    assertEntryHides(setup(Map.of("DB_URL_SHOP", url, "DB_HIDE_SHOP", "payroll")));
    assertEntryHides(
        setup(
            Map.of(
                "DB_PROFILES",
                Json.write(Map.of("shop", Map.of("url", url, "hide", List.of("payroll")))))));
    Path inside = Files.copy(Path.of(Urls.target(url).database()), folder.resolve("shop.db"));
    Files.writeString(folder.resolve(".env"), "DB_URL=" + inside + "\nDB_HIDE=payroll\n");
    assertEntryHides(setup(Map.of()));
    assertThat(setup(Map.of("DB_URL", url)).err()).contains("are not in force", "--env-file");
  }
}
