package mcpdb.engine.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import mcpdb.domain.error.ErrorKind;
import mcpdb.testing.McpClient;
import mcpdb.testing.Urls;
import org.junit.jupiter.api.Test;

class MysqlIT extends FlavourContract {
  @Override
  public MysqlDatabase database() {
    return MysqlDatabase.MYSQL;
  }

  @Test
  void aLoadableFunctionIsRefusedAlsoForAnAccountThatCannotListThem() {
    try (McpClient reader = McpClient.on(database().readerUrl().orElseThrow())) {
      for (McpClient client : List.of(client(), reader)) {
        assertThat(client.query("select innodb_redo_log_archive_flush()").error(ErrorKind.REFUSED))
            .contains("loadable", "DB_ALLOW_FUNCTIONS");
      }
    }
  }

  @Test
  void aFirstLoginNeedsNoTls() {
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
}
