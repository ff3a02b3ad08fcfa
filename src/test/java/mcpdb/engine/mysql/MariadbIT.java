package mcpdb.engine.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import mcpdb.domain.error.ErrorKind;
import mcpdb.testing.McpClient;
import org.junit.jupiter.api.Test;

class MariadbIT extends FlavourContract {
  @Override
  public MysqlDatabase database() {
    return MysqlDatabase.MARIADB;
  }

  @Test
  void theServerAndNotTheSchemeDecidesTheFlavour() {
    try (McpClient client = McpClient.on(database().url().replaceFirst("^mariadb", "mysql"))) {
      assertThat(client.call("describe_table", "tables", "people").ok())
          .contains("name varchar(50)\n");
      assertThat(client.call("list_connections", "check", true).ok()).contains("MariaDB 1");
      assertThat(client.query("analyze select * from t").body()).contains("r_rows");
    }
  }

  @Test
  void aSequenceIsReadAndWatchedButNeverAdvanced() {
    String url =
        database()
            .fresh(
                "create sequence s start with 95 maxvalue 100 nocache",
                "create view v as select nextval(s) as n");
    try (McpClient client = McpClient.on(url);
        McpClient trusting =
            McpClient.start(
                McpClient.Mode.IN_PROCESS, Map.of("DB_URL", url, "DB_ALLOW_FUNCTIONS", "v"))) {
      client.query("select next value for s").error(ErrorKind.REFUSED);
      client.query("select * from v").error(ErrorKind.REFUSED);
      assertThat(trusting.query("select * from v").error(ErrorKind.QUERY_FAILED))
          .contains("[1792]");
      assertThat(client.query("select next_not_cached_value from s").cell()).isEqualTo("95");
      assertThat(client.call("diagnose", "topic", "storage").ok())
          .contains("sequence s is near its end: 94 of 100");
    }
  }
}
