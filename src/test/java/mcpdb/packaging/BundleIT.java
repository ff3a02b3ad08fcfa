package mcpdb.packaging;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import mcpdb.cli.SetupEntry;
import mcpdb.engine.postgres.PostgresDatabase;
import mcpdb.json.Json;
import mcpdb.testing.Jar;
import mcpdb.testing.McpClient;
import mcpdb.testing.NodePackages;
import mcpdb.testing.Programs;
import mcpdb.testing.Run;
import mcpdb.testing.Urls;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The MCP bundle, unpacked and configured by the code that its format's makers give to hosts. */
class BundleIT {
  private static final Path BUNDLE = Jar.PATH.resolveSibling("mcp-db-server.mcpb");
  private static final String USER = "bundle_" + ProcessHandle.current().pid();
  private static final String PASSWORD = "p@ss/ #?%41 \"\\ é$1*";
  private static final String ALTERED_BY_THE_HOST = "pa$$word";
  private static final String CONFIGURE =
      """
    import { readFileSync } from "node:fs";
    import { getMcpConfigForManifest } from "@anthropic-ai/mcpb";
    const { platform, ...options } = JSON.parse(readFileSync(0, "utf8"));
    Object.defineProperty(process, "platform", { value: platform });
    console.log(JSON.stringify(await getMcpConfigForManifest(options) ?? {}));
    """;

  /** Node starts it, since this JVM's own locale may not pass the password on. */
  private static final String START =
      """
    const { command, args, env } = JSON.parse(require("fs").readFileSync(process.argv[1], "utf8"));
    require("child_process").spawnSync(command, args, { env: { ...process.env, ...env }, stdio: "inherit" });
    """;

  @TempDir static Path folder;
  private static Path packages;
  private static Path installed;
  private static Object manifest;

  @BeforeAll
  static void unpack() throws IOException {
    packages = NodePackages.install("@anthropic-ai/mcpb@2.1.2");
    installed = folder.resolve("Claude Extensions");
    mcpb("unpack", BUNDLE.toString(), installed.toString());
    manifest = Json.parse(Files.readString(installed.resolve("manifest.json")));
    try (Stream<Path> files = Files.walk(installed)) {
      files.filter(Files::isRegularFile).forEach(file -> file.toFile().setExecutable(false, false));
    }
    java(".sdkman/candidates/java/current", "exec '" + Jar.JAVA + "' \"$@\"");
    PostgresDatabase.INSTANCE.execute(
        PostgresDatabase.INSTANCE.url(),
        "create role " + USER + " login password '" + PASSWORD + "'",
        "create role " + USER + "_2 login password '" + ALTERED_BY_THE_HOST + "'");
  }

  @Test
  void itIsValidAndHoldsThisBuild() throws IOException {
    mcpb("validate", installed.resolve("manifest.json").toString());
    assertThat(
            Files.mismatch(
                installed.resolve(Json.text(Json.at(manifest, "server", "entry_point"))), Jar.PATH))
        .isEqualTo(-1);
    try (JarFile jar = new JarFile(Jar.PATH.toFile())) {
      assertThat(Json.at(manifest, "version"))
          .isEqualTo(jar.getManifest().getMainAttributes().getValue("Implementation-Version"));
    }
    assertThat(installed.resolve("LICENSE")).hasSameTextualContentAs(Path.of("LICENSE"));
    assertThat(installed.resolve("THIRD-PARTY.txt")).content(UTF_8).contains("mysql-connector-j");
  }

  @Test
  void itAsksForTheUrlAndKeepsThePasswordSecret() {
    assertThat(configure("darwin", Map.of("password", PASSWORD))).isEmpty();
    assertThat(Json.text(Json.at(manifest, "user_config", "password", "sensitive")))
        .isEqualTo("true");
  }

  /** Windows gets its own command, which names nothing that Linux lacks. */
  @ParameterizedTest
  @ValueSource(strings = {"darwin", "win32"})
  void itLogsInWithAnAwkwardPasswordThatNoArgumentShows(String platform) throws IOException {
    ProcessBuilder builder =
        process(configure(platform, Map.of("url", url(USER), "password", PASSWORD)));
    if (platform.equals("win32")) {
      builder.environment().put("PATH", Path.of(Jar.JAVA).getParent().toString());
      builder.environment().put("LC_ALL", "C.UTF-8");
    }
    try (McpClient client = McpClient.spawn(builder).initialize()) {
      assertThat(client.query("select current_user").cell()).isEqualTo(USER);
      assertThat(
              client
                  .process()
                  .children()
                  .findFirst()
                  .orElseThrow()
                  .info()
                  .arguments()
                  .orElseThrow())
          .containsExactly(
              "@" + installed.resolve("server/jvm.options"),
              "-jar",
              installed.resolve("server/mcp-db-server.jar").toString());
    }
  }

  @Test
  void itsFlagsAreThoseThatSetupPrints() throws IOException {
    Run setup = Run.jar(Map.of("XDG_CACHE_HOME", folder.toString()), "setup");
    List<String> flags =
        Files.readAllLines(installed.resolve("server/jvm.options")).stream()
            .filter(line -> line.startsWith("-"))
            .toList();
    assertThat(
            SetupEntry.of(setup).command().stream()
                .skip(1)
                .takeWhile(flag -> !flag.matches("-XX:SharedArchiveFile=.*|-jar")))
        .isNotEmpty()
        .containsExactlyElementsOf(flags);
  }

  @Test
  void aPasswordThatTheHostWouldAlterWorksFromTheSettingsFile() throws IOException {
    String url = url(USER + "_2");
    assertThat(
            Json.at(
                configure("linux", Map.of("url", url, "password", ALTERED_BY_THE_HOST)),
                "env",
                "DB_PASSWORD"))
        .isEqualTo("pa$word");
    Path file =
        Files.writeString(folder.resolve("my settings.env"), "DB_PASSWORD=" + ALTERED_BY_THE_HOST);
    assertThat(
            user(process(configure("linux", Map.of("url", url, "settings_file", file.toString())))))
        .isEqualTo(USER + "_2");
  }

  @Test
  void optionalFieldsMayKeepTheirPlaceholders() throws IOException {
    Map<String, Object> environment =
        new HashMap<>(Json.map(Json.at(manifest, "server", "mcp_config", "env")));
    environment.put("DB_URL", Urls.withLogin(url(USER), USER, PASSWORD));
    Map<String, Object> config = new HashMap<>(configure("linux", Map.of("url", "replaced")));
    config.put("env", environment);
    assertThat(user(process(config))).isEqualTo(USER);
  }

  @Test
  void aJavaThatCannotRunItIsPassedOver() throws IOException {
    Path old = java("old", "echo too old; exit 1");
    ProcessBuilder builder =
        process(configure("darwin", Map.of("url", url(USER), "password", PASSWORD)));
    builder.environment().put("JAVA_HOME", old.toString());
    builder.environment().put("PATH", old.resolve("bin").toString());
    assertThat(user(builder)).isEqualTo(USER);
  }

  /** The home folder of a Java whose program is this script. */
  private static Path java(String home, String script) throws IOException {
    Path program = Files.createDirectories(folder.resolve(home).resolve("bin")).resolve("java");
    Files.writeString(program, "#!/bin/sh\n" + script).toFile().setExecutable(true);
    return folder.resolve(home);
  }

  private static String user(ProcessBuilder builder) {
    try (McpClient client = McpClient.spawn(builder).initialize()) {
      return client.query("select current_user").cell();
    }
  }

  private static String url(String user) {
    return Urls.withLogin(PostgresDatabase.INSTANCE.url(), user, "").replace(":@", "@");
  }

  /** As a desktop app starts it: in the root folder, with no locale, and no Java on the PATH. */
  private static ProcessBuilder process(Map<String, Object> config) throws IOException {
    Path file =
        Files.writeString(Files.createTempFile(folder, "config", ".json"), Json.write(config));
    ProcessBuilder builder =
        new ProcessBuilder(Programs.find("node").toString(), "-e", START, file.toString())
            .directory(new File("/"));
    builder.environment().clear();
    builder.environment().put("HOME", folder.toString());
    builder.environment().put("PATH", folder.toString());
    return builder;
  }

  /** Empty if the host would not start the server. */
  private static Map<String, Object> configure(String platform, Map<String, String> fields) {
    return Json.map(
        Json.parse(
            node(
                Json.write(
                    Json.object(
                        "platform",
                        platform,
                        "manifest",
                        manifest,
                        "extensionPath",
                        installed.toString(),
                        "systemDirs",
                        Map.of(),
                        "userConfig",
                        fields,
                        "pathSeparator",
                        "/")),
                List.of("--input-type=module", "-e", CONFIGURE))));
  }

  private static void mcpb(String... arguments) {
    node("", Stream.concat(Stream.of("node_modules/.bin/mcpb"), Stream.of(arguments)).toList());
  }

  private static String node(String input, List<String> arguments) {
    List<String> command = new ArrayList<>(List.of(Programs.find("node").toString()));
    command.addAll(arguments);
    Run run = Run.of(new ProcessBuilder(command).directory(packages.toFile()), input);
    assertThat(run.status()).as(run.out() + run.err()).isZero();
    return run.out();
  }
}
