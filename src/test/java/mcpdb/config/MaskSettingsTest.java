package mcpdb.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import mcpdb.connection.Profile;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.mask.Masks;
import mcpdb.domain.mask.Rule;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MaskSettingsTest {
  private static final String URL = "postgres://app@127.0.0.1/shop";

  @TempDir Path folder;

  private Settings load(Map<String, String> environment) {
    return Loaded.in(folder, environment, Optional.empty());
  }

  private Profile fromFile(String text) throws IOException {
    Files.writeString(folder.resolve(".env"), "DB_URL=" + URL + "\n" + text);
    return load(Map.of()).initial();
  }

  private static List<String> rules(Profile profile) {
    assertThat(profile.problem()).isEmpty();
    Masks masks = profile.limits().masks();
    return Stream.concat(masks.masked().stream(), masks.hidden().stream())
        .map(Rule::text)
        .sorted()
        .toList();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a.b,c.d",
        " a.b , c.d ,",
        "a.b,\u00a0c.d",
        "\"a.b,c.d\"",
        "'a.b', 'c.d'",
        "“a.b”, “c.d”",
        "[\"a.b\", \"c.d\"]",
        "[a].[b],`c`.`d`",
        "a.b\r\nc.d\n"
      })
  void aListGivesTheSameHoweverItIsQuotedAndSpaced(String list) {
    assertThat(rules(load(Map.of("DB_URL", URL, "DB_MASK", list)).initial()))
        .containsExactly("a.b", "c.d");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "DB_MASK=a.b, c.d # private\n\n# more\nOTHER=1",
        "export DB_MASK=\"a.b,\n  c.d\"\n",
        "DB_MASK=a.b\nDB_MASK=c.d\n# the end",
        "DB_MASK=a.b\rDB_MASK_DEFAULT=c.d\r"
      })
  void noRuleInAFileIsLost(String text) throws IOException {
    assertThat(rules(fromFile(text))).containsExactly("a.b", "c.d");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "DB_MASK=a.b,\n  c.d\n",
        "DB_HIDE=a\n# and\nb",
        "DB_MASK: a.b",
        "db_mask=a.b",
        "DB_MASKS=a.b",
        "DB_MSK=a.b",
        "DB_MAKS_DEFAULT=a.b",
        "DB_HDIE=a",
        "DB_HIDDEN=a"
      })
  void aFileThatWouldLoseARuleStopsEveryProfile(String text) throws IOException {
    assertThat(fromFile(text).problem()).containsAnyOf("DB_MASK", "DB_HIDE");
  }

  @Test
  void eachFormAddsToTheRulesForEveryProfile() {
    Settings settings =
        load(
            Map.of(
                "DB_HIDE", "all",
                "DB_URL_prod", URL,
                "DB_MASK_prod", "p.x",
                "DB_PROFILES",
                    "{\"eu-west\": {\"url\": \""
                        + URL
                        + "\", \"mask\": [\"e.x\", \"e.y\"], \"hide\": \"e1, e2\"}}",
                "DB_HIDE_EU_WEST", "e3"));
    assertThat(settings.profiles().stream().map(MaskSettingsTest::rules))
        .containsExactly(List.of("all", "e.x", "e.y", "e1", "e2", "e3"), List.of("all", "p.x"));
  }

  @Test
  void noneLiftsTheGuardWhereItIsSetAndKeepsTheRules() {
    Settings settings =
        load(
            Map.of(
                "DB_URL_A",
                URL,
                "DB_URL_B",
                URL,
                "DB_MASK",
                "t.c",
                "DB_MASK_A",
                " None ",
                "DB_HIDE",
                "none"));
    assertThat(settings.profiles().stream().map(each -> each.limits().masks().guardsNames()))
        .containsExactly(false, true);
    assertThat(settings.profiles().stream().map(MaskSettingsTest::rules))
        .containsOnly(List.of("t.c"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "email",
        "a.b c.d",
        "a.b;c.d",
        "a.b，c.d",
        "a.b|c.d",
        "a.",
        ".b",
        "a..b",
        "a.%",
        "a_[0-9].b",
        "a.{b,c.d}",
        "a.b#why",
        "${TABLE}.b",
        "a\\.b",
        "off"
      })
  void aMalformedRuleStopsItsProfileAlone(String rule) {
    Settings settings = load(Map.of("DB_URL_A", URL, "DB_URL_B", URL + "2", "DB_MASK_A", rule));
    assertThat(settings.profiles().get(0).target()).isNull();
    assertThat(settings.profiles().get(0).problem()).contains("DB_MASK_A");
    assertThat(settings.profiles().get(1).target()).isNotNull();
    assertThat(load(Map.of("DB_URL", URL, "DB_MASK", rule)).initial().problem())
        .contains("DB_MASK");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "\"mask\": {\"t\": [\"c\"]}",
        "\"hide\": true",
        "\"masks\": \"t.c\"",
        "\"hidden\": \"t\""
      })
  void aProfileWhoseRulesCannotBeReadHidesEverything(String field) {
    Profile profile =
        load(Map.of("DB_PROFILES", "{\"a\": {\"url\": \"" + URL + "\", " + field + "}}")).initial();
    assertThat(profile.target()).isNull();
    assertThat(profile.limits().masks().hides(TableName.of("any"))).isTrue();
  }

  @Test
  void aMisspeltSuffixStopsItsProfileAndNamesTheRightOne() {
    assertThat(load(Map.of("DB_URL_PROD", URL, "DB_HIDE_PORD", "t")).profiles())
        .singleElement()
        .extracting(Profile::problem)
        .asString()
        .contains("DB_HIDE_PORD belongs to no profile. Closest: DB_HIDE_PROD");
  }
}
