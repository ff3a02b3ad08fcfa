package mcpdb.schema;

import java.util.Arrays;
import java.util.Map;
import mcpdb.config.TestEnvironment;
import mcpdb.contract.SqlDatabase;
import mcpdb.engine.clickhouse.ClickhouseDatabase;
import mcpdb.engine.mysql.MysqlDatabase;
import mcpdb.engine.postgres.PostgresDatabase;
import mcpdb.engine.sqlite.SqliteDatabase;
import mcpdb.testing.McpClient;
import mcpdb.testing.Urls;

/** What the tests of descriptions and profiles share. */
final class Engines {
  private Engines() {}

  static SqlDatabase named(String name) {
    return switch (name) {
      case "postgres" -> PostgresDatabase.INSTANCE;
      case "mysql" -> MysqlDatabase.MYSQL;
      case "mariadb" -> MysqlDatabase.MARIADB;
      case "sqlite" -> SqliteDatabase.INSTANCE;
      default -> ClickhouseDatabase.INSTANCE;
    };
  }

  /** {@code more} holds the names and values of further settings in turn. */
  static McpClient on(String url, String... more) {
    return McpClient.start(
        McpClient.Mode.IN_PROCESS, TestEnvironment.of(Map.of("DB_URL", url), more));
  }

  /** The URL for a new account that has these grants, each written up to its {@code TO}. */
  static String account(SqlDatabase engine, String url, String... grants) {
    String user = "u" + Urls.target(url).database() + "_" + grants.length;
    engine.execute(
        url,
        "create user "
            + user
            + (engine instanceof PostgresDatabase ? " password 'pw'" : " identified by 'pw'"));
    engine.execute(
        url,
        Arrays.stream(grants)
            .map(grant -> "grant " + grant + " to " + user)
            .toArray(String[]::new));
    return Urls.withLogin(url, user, "pw");
  }
}
