package mcpdb.engine.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import mcpdb.domain.error.ErrorKind;
import mcpdb.testing.Advised;
import mcpdb.testing.McpClient;
import mcpdb.testing.Needs;
import mcpdb.testing.Urls;
import org.junit.jupiter.api.Test;

class MysqlIT extends FlavourContract {
  @Override
  public MysqlDatabase database() {
    return MysqlDatabase.MYSQL;
  }

  @Test
  void aLoadableFunctionIsRefusedAlsoForAnAccountThatCannotListThem() {
    Needs.version(database().url(), "MySQL 8.0.17", "innodb_redo_log_archive_flush");

    try (McpClient reader = McpClient.on(database().readerUrl().orElseThrow())) {
      for (McpClient client : List.of(client(), reader)) {
        assertThat(client.query("select innodb_redo_log_archive_flush()").error(ErrorKind.REFUSED))
            .contains("loadable", "DB_ALLOW_FUNCTIONS");
      }
    }
  }

  @Test
  void aFirstLoginNeedsNoTls() {
    Needs.version(database().url(), "MySQL 8.0", "caching_sha2_password");

    String user = "first_" + ProcessHandle.current().pid();
    database()
        .execute(
            database().url(),
            "create user " + user + " identified with caching_sha2_password by 'Passw0rd-1'");
    try (McpClient client =
        McpClient.on(
            Urls.withDatabase(Urls.withLogin(database().url(), user, "Passw0rd-1"), "")
                + "?sslmode=disable")) {
      assertThat(client.query("show session status like 'Ssl_version'").rows())
          .containsExactly(List.of("Ssl_version", ""));
    }
  }

  @Test
  void anExpressionOrAJsonMemberGetsAnIndexThatThePlannerUses() {
    Needs.version(database().url(), "MySQL 8.0.13", "An index on an expression");

    String url =
        database()
            .fresh(
                "create table event (id int primary key, email varchar(40), payload json)",
                "insert into event select n, concat('U', n), json_object('ref', concat('r', n)) from "
                    + database().series(8000),
                "analyze table event");
    try (McpClient client = McpClient.on(url)) {
      for (String filter : List.of("lower(email) = 'u7'", "payload->>'$.ref' = 'r7'")) {
        String sql = "select * from event where " + filter;
        String advice = client.call("explain_query", "query", sql).ok();
        assertThat(Advised.statements(advice)).as(advice).hasSize(1);
        String statement = Advised.statements(advice).get(0);
        database().execute(url, statement);
        assertThat(client.call("explain_query", "query", sql).ok())
            .contains("using " + Advised.name(statement), "no problem found");
      }
    }
  }
}
