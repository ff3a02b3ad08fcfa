package mcpdb.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import mcpdb.json.Json;
import mcpdb.testing.Jar;
import mcpdb.testing.LocalServer;
import mcpdb.testing.Run;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * {@code setup} with the settings that reach past a URL. Its rehearsal finds only closed ports on
 * loopback.
 */
class SetupAccessIT {
  @TempDir Path folder;

  private Run setup(Map<String, String> settings) {
    Map<String, String> all = new HashMap<>(settings);
    all.put("HOME", folder.toString());
    all.put("SSH_AUTH_SOCK", "/nonexistent/agent");
    all.put("XDG_CACHE_HOME", folder.toString());
    return Run.of(Jar.process(all, "setup").directory(folder.toFile()), "");
  }

  private static Map<String, Object> variables(Run setup) {
    return Json.map(Json.at(Json.parse(setup.out()), "mcpServers", "db", "env"));
  }

  @Test
  void theEntryCarriesTunnelsCommandsKeysAndThePathWithoutASecret() throws IOException {
    // An ssh that reads no configuration of this machine.
    assertThat(
            Files.writeString(folder.resolve("ssh"), "#!/bin/sh\nexit 255\n")
                .toFile()
                .setExecutable(true))
        .isTrue();
    int port = LocalServer.freePort();
    Run setup =
        setup(
            Map.of(
                "PATH",
                folder.toString(),
                "DB_URL",
                "host=127.0.0.1 port="
                    + port
                    + " password='ZQ1 \\'x' sslcert=c.pem sslpassword=ZQ2",
                "DB_URL_FAR",
                "rediss://db.test",
                "DB_SSH_FAR",
                "bastion",
                "DB_PASSWORD_COMMAND_FAR",
                "VAULT_TOKEN=ZQ3 false",
                "DB_NOTES",
                "notes.md",
                "DB_EXPORT_DIR",
                "out",
                "PGPASSWORD",
                "ZQ4",
                "PGSSLMODE",
                "require"));
    assertThat(setup.out() + setup.err()).doesNotContain("ZQ");
    assertThat(variables(setup))
        .containsEntry("SSH_AUTH_SOCK", "/nonexistent/agent")
        .containsAllEntriesOf(
            Map.of(
                "PATH",
                folder.toString(),
                "DB_URL",
                "postgresql://?host=127.0.0.1&port="
                    + port
                    + "&password=***&sslcert="
                    + folder
                    + "/c.pem&sslpassword=<fill in>",
                "DB_PASSWORD",
                "<fill in>",
                "DB_SSH_FAR",
                "bastion",
                "DB_PASSWORD_COMMAND_FAR",
                "VAULT_TOKEN=<fill in> false",
                "DB_NOTES",
                folder + "/notes.md",
                "DB_EXPORT_DIR",
                folder + "/out",
                "PGPASSWORD",
                "<fill in>",
                "PGSSLMODE",
                "require"));
  }

  @Test
  void databaseUrlBecomesTheServersOwnSetting() {
    String address = "127.0.0.1:" + LocalServer.freePort();
    assertThat(variables(setup(Map.of("DATABASE_URL", "mysql2://app:ZQ1111@" + address))))
        .isEqualTo(Map.of("DB_URL", "mysql://app@" + address, "DB_PASSWORD", "<fill in>"));
  }

  @Test
  void aFoundFilesCommandIsNeitherRunNorPutInAnEntry() throws IOException {
    Files.writeString(
        folder.resolve(".env"),
        "DB_URL=redis://127.0.0.1:" + LocalServer.freePort() + "\nDB_PASSWORD_COMMAND=touch ran");
    Run setup = setup(Map.of());
    assertThat(setup.status() + setup.out() + setup.err())
        .startsWith("2Invalid argument")
        .contains("--env-file .env");
    assertThat(folder.resolve("ran")).doesNotExist();
    Run.of(
        Jar.process(Map.of(), "--env-file", ".env", "call", "list_databases")
            .directory(folder.toFile()),
        "");
    assertThat(folder.resolve("ran")).exists();
  }
}
