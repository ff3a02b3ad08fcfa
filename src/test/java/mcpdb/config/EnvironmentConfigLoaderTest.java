package mcpdb.config;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import mcpdb.json.Json;
import mcpdb.testing.Urls;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EnvironmentConfigLoaderTest {
  private static final String URL = "postgres://app@localhost/shop";

  @TempDir Path folder;

  private Settings load(Map<String, String> environment, Optional<Path> file) {
    return Loaded.in(folder, environment, file);
  }

  private Settings load(Map<String, String> environment) {
    return load(environment, Optional.empty());
  }

  private Path dotEnv(String text) throws IOException {
    return Files.writeString(folder.resolve(".env"), text);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "DB_URL=URL\nDB_PASSWORD=p#w$x", "\uFEFFDB_URL=URL\r\nDB_PASSWORD=p#w$x\r\n",
            "# note\n\nexport DB_URL='URL'\nexport DB_PASSWORD=\"p#w$x\" # mine\n",
        "  DB_URL = URL  # prod\n\tDB_PASSWORD =  'p#w$x'\t\n",
            "OTHER=\"two\nlines\"\nnot a setting\nDB_URL=old\nDB_URL=URL\nDB_PASSWORD=p#w$x",
            "DB_URL=URL\rDB_PASSWORD=p#w$x\r"
      })
  void aDotEnvFileGivesTheSameHoweverItWasSaved(String text) throws IOException {
    dotEnv(text.replace("=URL", "=" + URL).replace("'URL", "'" + URL).replace(" URL", " " + URL));
    assertThat(load(Map.of()).initial().target())
        .isEqualTo(Urls.target(Urls.withLogin(URL, "app", "p#w$x")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "DB_URL=\"postgres://x/y|quotes around DB_URL",
        "DB_URL: postgres://x/y|not followed by =",
        "DB_URL=|Set DB_URL",
        "DB_PASSWORD=x|Set DB_URL",
        "DB_URL=mysq://x|must start with",
        "DB_PROFILES={oops|not valid JSON",
        "DB_MAX_ROWS=1,000|DB_MAX_ROWS must be",
        "DB_QUERY_TIMEOUT_MS=30s|without a unit",
        "DB_DEFAULT_PROFILE=prod|no profile has that name",
        "DB_LOG_FORMAT=xml|pretty or json",
        "DB_PROFILES={\"a\":{\"url\":\"postgres://x\",\"pasword\":\"y\"}}|Closest: password"
      })
  void aBrokenSettingNamesItsCauseAndNeverFallsBackToTheSample(String line, String cause)
      throws IOException {
    dotEnv(line);
    assertThatThrownBy(() -> load(Map.of()).initial().destination()).hasMessageContaining(cause);
  }

  @Test
  void aFileThatIsMissingOrNotUtf8IsNamed() throws IOException {
    assertThat(load(Map.of(), Optional.of(folder.resolve("gone"))).initial().problem())
        .contains("there is no settings file at")
        .endsWith("gone.");
    Files.write(folder.resolve(".env"), ("DB_URL=" + URL).getBytes(UTF_16));
    assertThat(load(Map.of()).initial().problem()).contains("Save it as UTF-8");
  }

  @Test
  void theEnvironmentWinsAndAStrayDotEnvIsReadOnlyWithoutAConnection() throws IOException {
    Path file = dotEnv("DB_URL=postgres://file/x\nDB_MAX_ROWS=7");
    assertThat(load(Map.of("DB_URL", URL)).limits().maxRows()).isEqualTo(1000);
    Settings both = load(Map.of("DB_URL", URL), Optional.of(file));
    assertThat(List.of(both.limits().maxRows(), both.initial().target()))
        .containsExactly(7, Urls.target(URL));
  }

  @Test
  void profilesComeFromEverySourceAndABadOneStopsNoOther() {
    Settings settings =
        load(
            Map.of(
                "DB_PROFILES",
                "{\"eu\":{\"url\":\"" + URL + "\",\"timeout_ms\":\"500\"},\"bad\":5}",
                "DB_URL_US_WEST",
                URL,
                "DB_PASSWORD_US_WEST",
                "pw ",
                "DB_DEFAULT_PROFILE",
                "US_West"));
    assertThat(settings.profiles())
        .extracting(profile -> profile.name() + " " + profile.problem().isEmpty())
        .containsExactly("eu true", "bad false", "us_west true");
    assertThat(settings.profiles().get(0).limits().queryTimeoutMillis()).isEqualTo(500);
    assertThat(settings.initial().target().credential().current().reveal()).isEqualTo("pw ");
  }

  @Test
  void withoutAnyConnectionSettingTheSampleIsActive() {
    assertThat(
            load(Map.of("DB_MAX_ROWS", "5", "DB_HOST", "theirs")).initial().destination().label())
        .isEqualTo("demo/main (sample data)");
  }

  @Test
  void aVariableNamesTheSettingsFileUnlessTheCommandLineDoes() throws IOException {
    Path file =
        Files.writeString(folder.resolve("a.env"), "DB_URL=" + URL + "\nDB_CONNECT_ALLOW=*");
    Map<String, String> environment = Map.of("DB_ENV_FILE", file.toString());
    Path other = dotEnv("DB_CONNECT_ALLOW=db.example.com");
    assertThat(load(environment).connectAllow()).containsExactly("*");
    assertThat(load(environment, Optional.of(other)).connectAllow())
        .containsExactly("db.example.com");
    Files.delete(file);
    assertThat(load(environment).initial().problem())
        .contains("there is no settings file at", "a.env");
  }

  @ParameterizedTest
  @CsvSource({
    "DB_PASSWORD_US_WEST,DB_URL_EU,pw",
    "DB_PASSWORD_US-WEST,DB_URL_US_WEST,pw",
    "DB_PASSWORD_US_WEST,DB_URL_US_WEST,''"
  })
  void aNameWithADashGetsItsPasswordButNeverAnothers(
      String variable, String other, String password) {
    Map<String, String> environment =
        Map.of(
            "DB_PROFILES",
            Json.write(Map.of("us-west", "mysql://app@db.example.com/shop")),
            variable,
            "pw",
            other,
            URL);
    assertThat(load(environment).initial().target().credential().current().reveal())
        .isEqualTo(password);
  }
}
