package mcpdb.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import mcpdb.engine.postgres.PostgresDatabase;
import mcpdb.engine.sqlite.SqliteDatabase;
import mcpdb.json.Json;
import mcpdb.testing.Jar;
import mcpdb.testing.LocalServer;
import mcpdb.testing.McpClient;
import mcpdb.testing.Run;
import mcpdb.testing.Urls;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class CommandsIT {
  @TempDir Path temporary;

  @Test
  void callPrintsTheReplyAndFailsWithStatusOne() {
    assertThat(Run.jar(Map.of(), "call", "run_query", "query=select '表=1' as a"))
        .isEqualTo(new Run(0, "a\n表=1\n\n1 row · demo/main (sample data)\n", ""));
    Run refused = Run.jar(Map.of(), "call", "run_query", "query=drop table orders");
    assertThat(refused.status() + " " + refused.out()).startsWith("1 Refused: DROP");
  }

  @Test
  void theDemoUsesTheSampleWhateverIsConfigured() {
    Run demo = Run.jar(Map.of("DB_URL", "broken"), "demo");
    assertThat(demo.status()).isZero();
    assertThat(demo.out())
        .contains("用户信息表", "table user_info", "Shanghai", "# Active customer", "Refused:");
  }

  @Test
  void helpVersionAndMistakesAreAnswered() {
    assertThat(Run.jar(Map.of(), "--help").out())
        .contains("call TOOL", "doctor", "setup", "viewer");
    assertThat(Run.jar(Map.of(), "--version").out()).matches("mcp-db-server \\d+\\.\\d+\\.\\d+\\s");
    Run mistake = Run.jar(Map.of(), "postgres://u:ZQ11111X@localhost/db");
    assertThat(mistake.status() + mistake.out() + mistake.err())
        .startsWith("2Invalid argument")
        .contains("DB_URL")
        .doesNotContain("ZQ11111X");
  }

  @Test
  void doctorTellsAReaderFromASuperuserAndItsStatementsMakeAReader() {
    PostgresDatabase postgres = PostgresDatabase.INSTANCE;
    Run admin = Run.jar(Map.of("DB_URL", postgres.url()), "doctor", "--strict");
    assertThat(admin.status()).isEqualTo(3);
    assertThat(admin.out()).contains("reachable: PostgreSQL", "round trip", "TLS: ", "superuser");
    String role = "made_" + ProcessHandle.current().pid();
    postgres.execute(
        postgres.url(),
        admin
            .out()
            .lines()
            .filter(line -> line.endsWith(";"))
            .collect(joining())
            .replace("mcp_reader", role)
            .replace("<choose one>", "chosen-1"));
    String made = Urls.withLogin(postgres.url(), role, "chosen-1");
    Run reader = Run.jar(Map.of("DB_URL", made), "doctor", "--strict");
    assertThat(reader.status() + reader.out())
        .startsWith("0")
        .contains("read-only")
        .doesNotContain("CREATE ROLE");
    Run down =
        Run.jar(
            Map.of("DB_URL", made, "DB_URL_DOWN", "postgres://127.0.0.1:" + LocalServer.freePort()),
            "doctor");
    assertThat(down.status() + down.out())
        .startsWith("1")
        .contains("read-only", "refused the connection");
  }

  /** This JVM, and every other from 17 up in the same parent folder. */
  static Stream<Path> javas() throws IOException {
    Set<Path> found = new TreeSet<>(Set.of(Path.of(Jar.JAVA).toRealPath()));
    for (File home : Path.of(System.getProperty("java.home")).getParent().toFile().listFiles()) {
      Path release = home.toPath().resolve("release");
      if (Files.exists(release)
          && Pattern.compile("JAVA_VERSION=\"(1[7-9]|[2-9]\\d)")
              .matcher(Files.readString(release))
              .find()) {
        found.add(home.toPath().resolve("bin/java").toRealPath());
      }
    }
    return found.stream();
  }

  @ParameterizedTest
  @MethodSource("javas")
  void thePrintedEntryServesFromAnotherFolderWithOrWithoutItsArchive(Path java) throws IOException {
    Path home = Files.createDirectory(temporary.resolve("my tools"));
    Path jar = Files.copy(Jar.PATH, home.resolve("db server.jar"));
    Files.copy(
        Path.of(
            Urls.target(SqliteDatabase.INSTANCE.fresh("create table mine as select 7 as n"))
                .database()),
        home.resolve("my shop.db"));
    Files.writeString(home.resolve(".env"), "DB_URL=sqlite://my shop.db");
    Run setup =
        Run.of(
            Jar.with(
                    Map.of("XDG_CACHE_HOME", home.resolve("the cache").toString()),
                    List.of(java.toString(), "-jar", "db server.jar", "setup"))
                .directory(home.toFile()),
            "");
    SetupEntry entry = SetupEntry.of(setup);
    Path archive =
        Path.of(
            entry.command().stream()
                .filter(word -> word.startsWith("-XX:SharedArchiveFile="))
                .findFirst()
                .orElseThrow(() -> new AssertionError(setup))
                .split("=", 2)[1]);
    assertThat(archive).isNotEmptyFile();
    for (Runnable change :
        List.<Runnable>of(
            () -> {},
            () -> assertThat(jar.toFile().setLastModified(1_000_000)).isTrue(),
            () -> assertThat(archive.toFile().delete()).isTrue())) {
      change.run();
      try (McpClient client = entry.start(temporary)) {
        assertThat(client.query("select n from mine").cell()).isEqualTo("7");
      }
    }
  }

  @Test
  void theArchiveHoldsTheToolsAndTheEnginesOwnClasses() throws IOException {
    Path jar = Files.copy(Jar.PATH, temporary.resolve("server.jar"));
    Map<String, String> settings =
        Map.of(
            "XDG_CACHE_HOME",
            temporary.toString(),
            "DB_URL",
            PostgresDatabase.INSTANCE.fresh("create table mine as select 7 as n"));
    Run setup =
        Run.of(
            Jar.with(settings, List.of(Jar.JAVA, "-jar", jar.toString(), "setup"))
                .directory(temporary.toFile()),
            "");
    List<String> command = new ArrayList<>(SetupEntry.of(setup).command());
    command.add(command.indexOf("-jar"), "-Xlog:class+load:file=classes");
    try (McpClient client =
        McpClient.spawn(Jar.with(settings, command).directory(temporary.toFile())).initialize()) {
      client.call("explain_query", "query", "select n from mine").ok();
      client.call("describe_table", "tables", "mine").ok();
      client.call("diagnose").ok();
    }
    assertThat(Files.readAllLines(temporary.resolve("classes")))
        .filteredOn(
            line ->
                line.matches(".* mcpdb\\S*\\.(PostgresHealth|PostgresPlans|PlanAdvisor) source.*"))
        .hasSize(3)
        .allMatch(line -> line.contains("shared objects file"));
  }

  @Test
  void anEntryThatExportsKeepsTheOptimisingCompiler() {
    Map<String, String> settings = new HashMap<>(Map.of("XDG_CACHE_HOME", "/dev/null"));
    assertThat(Run.jar(settings, "setup").out()).contains("-XX:TieredStopAtLevel=1");
    settings.put("DB_EXPORT_DIR", temporary.toString());
    assertThat(Run.jar(settings, "setup").out())
        .contains("-XX:MaxInlineLevel")
        .doesNotContain(
            "TieredStopAtLevel", "CompileThresholdScaling", "CICompilerCount", "NewRatio");
  }

  @Test
  void setupPrintsEachClientsShapeAndKeepsAUrlWithoutItsPassword() {
    Map<String, String> settings =
        Map.of(
            "XDG_CACHE_HOME",
            temporary.toString(),
            "DB_URL",
            "postgres://app:ZQ11111X%2F@127.0.0.1:"
                + LocalServer.freePort()
                + "/shop?sslmode=require");
    Object entry = Json.at(Json.parse(Run.jar(settings, "setup", "vscode").out()), "servers", "db");
    assertThat(Json.at(entry, "type")).isEqualTo("stdio");
    assertThat(Json.map(Json.at(entry, "env")))
        .isEqualTo(
            Map.of(
                "DB_URL",
                settings.get("DB_URL").replace(":ZQ11111X%2F", ""),
                "DB_PASSWORD",
                "<fill in>"));
    assertThat(Run.jar(settings, "setup", "emacs").err())
        .contains("claude-desktop, cursor, claude-code or vscode");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aServerThatIsKilledLeavesNoCopyOfSqlitesLibrary() {
    try (McpClient client =
        McpClient.start(
            McpClient.Mode.JAR, Map.of("JAVA_TOOL_OPTIONS", "-Dorg.sqlite.tmpdir=" + temporary))) {
      assertThat(client.query("select 1").cell()).isEqualTo("1");
      assertThat(temporary).isEmptyDirectory();
    }
  }

  @Test
  void setupPrintsNoEntryForASettingsFileThatIsMissing() {
    Run run = Run.jar(Map.of(), "--env-file", "no-such.env", "setup", "cursor");
    assertThat(run.status()).isNotZero();
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).contains("there is no settings file at");
  }

  @Test
  void aMisspeltSelectIsToldApartFromAWrite() {
    assertThat(Run.jar(Map.of(), "call", "run_query", "query=selct 1").out())
        .contains("Closest: SELECT");
    assertThat(Run.jar(Map.of(), "call", "run_query", "query=drop table orders").out())
        .startsWith("Refused")
        .doesNotContain("Closest");
  }
}
