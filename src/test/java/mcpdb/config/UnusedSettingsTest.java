package mcpdb.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UnusedSettingsTest {
  private static final String URL = "postgres://app@db.test/shop";

  @TempDir Path folder;

  private Settings with(String name) {
    return Loaded.in(
        folder, Map.of("DB_URL", URL, "DB_URL_PROD", URL, name, "hunter2"), Optional.empty());
  }

  @ParameterizedTest
  @CsvSource({
    "DB_PASWORD, DB_PASSWORD",
    "DB_PASSWORT, DB_PASSWORD",
    "db_password, DB_PASSWORD",
    "DBPASSWORD, DB_PASSWORD",
    "DB_PASSWROD_PROD, DB_PASSWORD_PROD",
    "DB_MAX_ROW, DB_MAX_ROWS",
    "DB_EXPORTDIR, DB_EXPORT_DIR",
    "DB_LOG_FIEL, DB_LOG_FILE",
    "DB_NOTE, DB_NOTES",
    "DB_PASS, DB_PASSWORD",
    "DB_QUERY_TIMEOUT, DB_QUERY_TIMEOUT_MS"
  })
  void aMisspeltSettingIsNamedByTheErrorThatAdvisesTheRightOne(String typed, String right) {
    assertThat(with(typed).explain("Set " + right + "."))
        .isEqualTo(
            "Set "
                + right
                + ".\n"
                + typed
                + " is not a setting, and is not used. Closest: "
                + right
                + ".");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "DB_PASSWORD",
        "DB_PASSWORD_PROD",
        "DB_HOST",
        "DB_PORT",
        "DB_USER",
        "DB_NAME",
        "DB_SSL",
        "DB_TASK_QUEUE",
        "DB_URLS",
        "DBUS_SESSION_BUS_ADDRESS"
      })
  void theVariablesOfOtherProgramsAreLeftAlone(String name) {
    Settings settings = with(name);
    assertThat(settings.unused()).isEmpty();
    assertThat(settings.initial().problem()).isEmpty();
  }

  @Test
  void aSettingOfTheFileThatTheEnvironmentOverridesIsNamedWithoutItsValue() throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("own.env"), "DB_URL=" + URL + "\nDB_PASSWORD=old\nDB_MAX_ROWS=5");
    assertThat(
            Loaded.in(folder, Map.of("DB_URL", URL, "DB_PASSWORD", "new"), Optional.of(file))
                .unused()
                .values())
        .containsExactly(
            "DB_PASSWORD in " + file + " is not used, because the environment sets it too.");
  }

  @ParameterizedTest
  @ValueSource(strings = {"DB_ULR", "DB_URLL_PROD", "DB_CONNECTION", "DB_NAME"})
  void whatIsMeantToNameAConnectionKeepsTheSampleAway(String name) {
    assertThat(
            Loaded.in(folder, Map.of(name, URL, "REDIS_HOST", "cache"), Optional.empty())
                .initial()
                .problem())
        .contains(name + " is set, but");
    assertThat(Loaded.in(folder, Map.of(name, URL), Optional.empty()).initial().problem())
        .contains("Set DB_URL");
  }

  @Test
  void aUrlOfTheFileThatGivesWayToTheEnvironmentsIsNamed() throws IOException {
    Optional<Path> file =
        Optional.of(Files.writeString(folder.resolve("own.env"), "DATABASE_URL=" + URL));
    assertThat(Loaded.in(folder, Map.of("MYSQL_HOST", "db.test"), file).unused())
        .containsOnlyKeys("DATABASE_URL");
    assertThat(Loaded.in(folder, Map.of(), file).unused()).isEmpty();
  }
}
