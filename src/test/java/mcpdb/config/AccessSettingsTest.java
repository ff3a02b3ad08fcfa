package mcpdb.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import mcpdb.ApplicationFactory;
import mcpdb.cli.Application;
import mcpdb.connection.ConnectionRegistry;
import mcpdb.connection.Profile;
import mcpdb.domain.call.Limits;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.target.Credential;
import mcpdb.domain.target.Tls;
import mcpdb.testing.Urls;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which source of settings may do what. Loading starts no program and opens no socket. */
class AccessSettingsTest {
  private static final String URL = "postgres://app@db.test/shop";

  @TempDir Path folder;
  private Path project;

  @BeforeEach
  void makeProject() throws IOException {
    project = Files.createDirectory(folder.resolve("project"));
  }

  private Settings load(Map<String, String> environment, Optional<Path> named) {
    return Loaded.in(project, environment, named);
  }

  private Profile active(Map<String, String> environment) {
    return load(environment, Optional.empty()).initial();
  }

  private Path dotEnv(String lines) throws IOException {
    return Files.writeString(
        project.resolve(".env"),
        lines
            .replace(" ; ", "\n")
            .replace("<url>", URL)
            .replace("<in>", project.toString())
            .replace("<out>", folder.toString()));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "DB_URL=<url> ; DB_SSH=bastion",
        "DB_URL_A=<url> ; DB_PASSWORD_COMMAND_A=true",
        "DB_PROFILES={\"a\":{\"url\":\"<url>\",\"ssh\":\"bastion\"}}",
        "DB_PROFILES={\"a\":{\"url\":\"<url>\",\"password_command\":\"true\"}}",
        "DB_URL=<url>?sslcert=<in>/c.pem&sslkey=<out>/k.pem",
        "DB_URL=<url>?sslcert=<in>/../c.pem",
        "MYSQL_HOST=db.test ; MYSQL_SSL_CERT=<out>/c.pem",
        "DB_URL=<url>?passfile=<out>/passwords",
        "DB_URL=<url>?host=<out>",
        "MYSQL_SOCKET_PATH=<out>/s",
        "DATABASE_URL=<url>",
        "PGHOST=db.test",
        "DB_URL=sqlite://<out>/a.db",
        "DB_URL=<in>/link/a.db",
        "DB_MASK=none ; DB_URL=<url>",
        "DB_URL_A=<url> ; DB_MASK_A=t.c, None",
        "DB_PROFILES={\"a\":{\"url\":\"<url>\",\"mask\":[\"none\"]}}",
        "DB_URL=<url> ; DB_LOG_FILE=<out>/log",
        "DB_URL=<url> ; DB_LOG_DIR=<in>/link/logs",
        "DB_URL=<url> ; DB_LOG_FILE=<in>/dangling",
        "DB_URL=<url> ; DB_EXPORT_DIR=<out>",
        "DB_URL=<url> ; DB_NOTES=<in>2/notes.md",
        "DB_URL_A=<url> ; DB_NOTES_A=<out>",
        "DB_PROFILES={\"a\":{\"url\":\"<url>\",\"notes\":\"<out>\"}}"
      })
  void whatAFoundFileMayNotDoANamedOneMay(String lines) throws IOException {
    Files.createSymbolicLink(project.resolve("link"), folder);
    Files.createSymbolicLink(project.resolve("dangling"), folder.resolve("new"));
    Path file = dotEnv(lines);
    assertThatThrownBy(() -> active(Map.of()).destination())
        .hasMessageContaining("--env-file .env");
    assertThat(load(Map.of(), Optional.of(file)).initial())
        .satisfies(profile -> assertThat(profile.problem()).isEmpty())
        .satisfies(profile -> assertThat(profile.origin()).isNotEqualTo(Profile.SAMPLE));
  }

  @Test
  void aFoundFileKeepsItsOwnFolderAndTheEnvironmentItsPaths() throws IOException {
    dotEnv(
        "DB_URL=<url>?sslcert=<in>/c.pem ; DB_NOTES=<in>/docs/notes.md ; DB_EXPORT_DIR=<in>/out ; DB_LOG_FILE=<out>/theirs");
    Settings settings = load(Map.of("DB_LOG_FILE", folder + "/mine"), Optional.empty());
    assertThat(settings.initial().notes()).contains(project.resolve("docs/notes.md"));
    assertThat(settings.exportDir()).contains(project.resolve("out"));
    assertThat(settings.log().file()).contains(folder.resolve("mine"));
  }

  @Test
  void aFoundFilesHostGetsNoneOfTheUsersOwnPasswords() throws IOException {
    Files.writeString(folder.resolve(".my.cnf"), "[client]\npassword=mine\n");
    Files.setPosixFilePermissions(
        Files.writeString(folder.resolve(".pgpass"), "*:*:*:*:mine\n"),
        java.nio.file.attribute.PosixFilePermissions.fromString("rw-------"));
    Path file = dotEnv("DB_URL=<url> ; DB_URL_MY=mysql://db.test");
    for (Map<String, String> environment :
        List.of(
            Map.of("HOME", folder.toString()), Map.of("PGPASSWORD", "mine", "MYSQL_PWD", "mine"))) {
      assertThat(load(environment, Optional.of(file)).profiles())
          .extracting(Profile::target)
          .hasSize(2)
          .allSatisfy(
              target -> assertThat(target.credential().current(target).reveal()).isEqualTo("mine"));
      assertThat(load(environment, Optional.empty()).profiles())
          .extracting(Profile::target)
          .hasSize(2)
          .allSatisfy(
              target -> {
                assertThat(target.credential().current(target).reveal()).isEmpty();
                assertThat(target.credential().advice()).contains("--env-file .env");
              });
    }
    assertThat(active(Map.of("DB_PASSWORD_COMMAND", "true")).problem()).contains("--env-file .env");
  }

  @Test
  void otherProgramsVariablesNameTheConnectionOnlyWhenNothingElseDoes() throws IOException {
    Map<String, String> libpq =
        Map.of(
            "PGHOST",
            "pg.test",
            "PGPORT",
            "6432",
            "PGUSER",
            "me",
            "PGDATABASE",
            "mine",
            "PGSSLMODE",
            "verify-full");
    assertThat(active(libpq).target())
        .hasToString("me@pg.test:6432/mine")
        .extracting(target -> target.tls().mode())
        .isEqualTo(Tls.Mode.VERIFY_FULL);
    Map<String, String> both = new HashMap<>(libpq);
    both.put("DATABASE_URL", "postgres://app@db.test:5432/shop?sslmode=require");
    assertThat(active(both).target())
        .hasToString("app@db.test:5432/shop")
        .extracting(target -> target.tls().mode())
        .isEqualTo(Tls.Mode.REQUIRE);
    dotEnv("DB_ALLOW_FUNCTIONS=* ; DATABASE_URL=redis://theirs.test");
    assertThat(active(both).target()).hasToString("app@db.test:5432/shop");
    assertThat(load(both, Optional.empty()).allowedFunctions()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"DATABASE_URL=postgres://db.test/shop", "PGHOST=db.test"})
  void theEnvironmentsServerBeatsAFoundFilesAndSaysSo(String setting) throws IOException {
    String[] parts = setting.split("=", 2);
    Map<String, String> environment = Map.of(parts[0], parts[1]);
    Path file = dotEnv("DB_URL=redis://cache.test ; DB_MAX_ROWS=7");
    Settings settings = load(environment, Optional.empty());
    assertThat(settings.initial().target().address()).isEqualTo("db.test:5432");
    assertThat(settings.limits()).isEqualTo(Limits.DEFAULT);
    assertThat(settings.initial().description())
        .contains(".env is not read", parts[0], "--env-file .env")
        .isIn(settings.unused().values());
    assertThat(load(environment, Optional.of(file)).initial().target())
        .hasToString("cache.test:6379/0");
    assertThat(active(Map.of("PGUSER", "me", "PGPORT", "1")).target())
        .hasToString("cache.test:6379/0");
    dotEnv("DB_URL: broken");
    assertThat(active(environment).problem()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
  DB_URL=redis://db.test | DB_PASSWORD | ''
  DB_URL=redis://:own@db.test | DB_PASSWORD | own
  DB_URL=<url> ; DB_PASSWORD=own | DB_PASSWORD | own
  DB_URL_PROD=<url> | DB_PASSWORD_PROD | ''
  DB_PROFILES={"prod":"<url>"} | DB_PASSWORD_PROD | ''
  MYSQL_HOST=db.test | MYSQL_PASSWORD | ''
  MYSQL_HOST=db.test | MYSQL_PASS | ''
  """)
  void noPasswordOfTheEnvironmentGoesToAFoundFilesHost(String lines, String variable, String sent)
      throws IOException {
    Path file = dotEnv(lines);
    Map<String, String> environment = Map.of(variable, "ZQ-mine");
    Settings found = load(environment, Optional.empty());
    Credential credential = found.initial().target().credential();
    assertThat(credential.current().reveal()).isEqualTo(sent);
    assertThat(found.explain(credential.advice()))
        .containsOnlyOnce("--env-file .env")
        .doesNotContain("ZQ");
    assertThat(found.unused().values()).singleElement().asString().contains(variable);
    assertThat(
            load(environment, Optional.of(file)).initial().target().credential().current().reveal())
        .isEqualTo("ZQ-mine");
  }

  @Test
  void aFoundFileWidensNothingAndItsConnectionsStillWork() throws IOException {
    Path file = dotEnv("DB_URL=<in>/a.db ; DB_CONNECT_ALLOW=* ; DB_ALLOW_FUNCTIONS=slugify");
    Settings found = load(Map.of(), Optional.empty());
    assertThat(found.initial().problem()).isEmpty();
    assertThat(found.connectAllow()).isEmpty();
    assertThat(found.allowedFunctions()).isEmpty();
    assertThat(found.explain("Add it to DB_ALLOW_FUNCTIONS.")).contains("--env-file .env");
    assertThat(found.explain("no such table")).isEqualTo("no such table");
    try (Application application =
        ApplicationFactory.create(Map.of(), Optional.empty(), Optional.of(file))) {
      assertThat(
              application
                  .toolbox()
                  .prepare("test", "connect", Map.of("url", folder.resolve("b.db").toString()))
                  .run()
                  .text())
          .contains("connect may not reach", "DB_CONNECT_ALLOW is not used", "--env-file .env");
    }
    Settings named = load(Map.of(), Optional.of(file));
    assertThat(named.connectAllow()).containsExactly("*");
    assertThat(named.allowedFunctions()).containsExactly("slugify");
    assertThat(named.unused()).isEmpty();
    Settings own = load(Map.of("DB_CONNECT_ALLOW", "a.test", "DB_MASK", "none"), Optional.empty());
    assertThat(own.connectAllow()).containsExactly("a.test");
    assertThat(own.initial().limits().masks().guardsNames()).isFalse();
    dotEnv("DB_URL=<url> ; DB_CONNECT_ALLOW=none");
    assertThat(load(Map.of(), Optional.empty()).connectAllow()).containsExactly("none");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
  DB_SSH_PRD=bastion | prod | DB_SSH_PRD belongs to no profile. Closest: DB_SSH_PROD
  DB_PASSWORD_COMMAND_PORD=true | prod | DB_PASSWORD_COMMAND_PORD belongs
  DB_NOTES_STAGNG=notes.md | staging | DB_NOTES_STAGNG belongs
  DB_HIDE_PRD=payroll | prod | DB_HIDE_PRD belongs
  DB_MASKS_PROD=t.c | prod | DB_MASKS_PROD is not a setting
  DB_MASKS=t.c | default prod staging | DB_MASKS is not a setting
  DB_SSH_LIVE=bastion ; DB_SSH_STAGING=bastion | default prod | DB_SSH_LIVE belongs
  DB_SSH_PROD= | prod | DB_SSH_PROD is empty
  DB_SSH_PRD= | prod | DB_SSH_PRD belongs
  DB_SSH= ; DB_URL_SPARE= ; DB_SSH_SPARE= | default | DB_SSH is empty
  DB_PROFILES={"eu":{"url":"<url>","ssh":" "}} | eu | ssh is empty
  DB_MAX_ROWS=many | default prod staging | DB_MAX_ROWS must be
  """)
  void aFaultBlocksTheProfilesThatItMayConcernAndEachGivesTheCause(
      String lines, String blocked, String cause) throws IOException {
    Settings settings =
        load(
            Map.of(),
            Optional.of(
                dotEnv("DB_URL=<url> ; DB_URL_PROD=<url> ; DB_URL_STAGING=<url> ; " + lines)));
    assertThat(settings.profiles())
        .extracting(Profile::name)
        .contains("default", "prod", "staging");
    assertThat(settings.profiles())
        .filteredOn(profile -> profile.target() == null)
        .extracting(Profile::name)
        .containsExactly(blocked.split(" "));
    ConnectionRegistry registry = new ConnectionRegistry(settings.profiles(), settings.initial());
    assertThat(blocked.split(" "))
        .allSatisfy(
            name -> assertThatThrownBy(() -> registry.resolve(name)).hasMessageContaining(cause));
  }

  @Test
  void aFileThatCannotBeReadIsTheCauseForAnyName() throws IOException {
    Settings settings = load(Map.of(), Optional.of(dotEnv("DB_URL_PROD: <url>")));
    assertThatThrownBy(
            () -> new ConnectionRegistry(settings.profiles(), settings.initial()).resolve("prod"))
        .hasMessageContaining("not followed by =");
  }

  @Test
  void aStrayRuleLeavesNoWayAroundItself() {
    Profile prod = active(Map.of("DB_URL_PROD", URL, "DB_HIDE_PRD", "payroll"));
    assertThat(prod.limits().masks().hides(TableName.of("payroll"))).isTrue();
    assertThat(prod.guarded()).containsExactly(Urls.target(URL));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
  <url> | app@db.test:5432/shop via 192.0.2.1
  <url>?hostaddr=192.0.2.2 | app@db.test:5432/shop via 192.0.2.2
  postgres://app@/shop?host=/run/pg | app@192.0.2.1:5432/shop
  """)
  void pghostaddrIsDialledAsPsqlDoes(String url, String target) {
    assertThat(
            active(Map.of("DB_URL", url.replace("<url>", URL), "PGHOSTADDR", "192.0.2.1")).target())
        .hasToString(target);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
  MONGODB_URI=mongodb://db.test | MONGODB_URI is set
  db_url=<url> | db_url is set
  DB_SSH=bastion | Set DB_URL
  DB_URL= ; DATABASE_URL=<url> | DB_URL is set
  DB_URL=<url> ; DB_PASSWORD=${env:PW} | did not expand
  DB_URL_PROD=<url> ; DB_SSH_PORD=bastion | Closest: DB_SSH_PROD
  DB_URL_PROD=<url> ; DB_SSH=bastion | DB_SSH belongs to no profile
  DB_URL=<url> ; DB_SSH=-oProxyCommand=x | takes an alias
  DB_URL=<url> ; DB_SSH=bastion -i key | takes an alias
  DB_URL=<url> ; DB_SSH=a@b;c | takes an alias
  DB_URL=/a.db ; DB_SSH=bastion | not to a file
  DB_URL=sqlserver://u@h\\I ; DB_SSH=bastion | Put the port in the URL
  DB_URL=<url> ; DB_PASSWORD=x ; DB_PASSWORD_COMMAND=true | Keep one
  DB_URL_COMMAND=<url> ; DB_PASSWORD_COMMAND=a password | Rename the profile
  DB_URL=redis://db.test ; DB_PASSWORD_COMMAND=true | without TLS
  DB_URL=sqlserver://db.test?encrypt=false ; DB_PASSWORD_COMMAND=true | only over TLS
  DB_URL=<url> ; PGSSLMODE=sure | in PGSSLMODE
  PGSERVICE=gone | the service gone is not defined
  """)
  void aSettingThatCannotWorkIsReportedAndNeverLeavesTheSampleActive(String lines, String cause)
      throws IOException {
    Path file = dotEnv(lines);
    assertThatThrownBy(() -> load(Map.of(), Optional.of(file)).initial().destination())
        .hasMessageContaining(cause);
  }

  @Test
  void theRulesOfAProfileWhoseTunnelIsMistypedStillGuardItsServer() {
    assertThat(active(Map.of("DB_URL", URL, "DB_SSH", "-x")).guarded())
        .containsExactly(Urls.target(URL));
  }
}
