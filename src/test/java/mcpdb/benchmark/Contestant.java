package mcpdb.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import mcpdb.cli.SetupEntry;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.json.Json;
import mcpdb.testing.Jar;
import mcpdb.testing.NodePackages;
import mcpdb.testing.Request;
import mcpdb.testing.Run;
import mcpdb.testing.Urls;

/** A server that can be started on a database. */
record Contestant(String name, Function<String, ProcessBuilder> command) {
  private static final Map<String, Contestant> OURS = new HashMap<>();

  static final Contestant DBHUB = new Contestant("DBHub", Contestant::dbhub);
  static final Contestant TOOLBOX = new Contestant("Toolbox", Contestant::toolbox);
  static final Contestant MONGODB_MCP =
      new Contestant("mongodb-mcp-server", Contestant::mongodbMcp);

  /** With the entry that {@code setup} prints for the URL's engine. */
  static Contestant ours(String url) {
    return OURS.computeIfAbsent(Urls.target(url).engine(), engine -> ours(url, Map.of()));
  }

  /** With further settings, which {@code setup} sees too, since its flags depend on them. */
  static Contestant ours(String setupUrl, Map<String, String> settings) {
    ProcessBuilder builder =
        Jar.with(settings, List.of(Jar.JAVA, "-jar", Jar.PATH.toString(), "setup"));
    builder.environment().put("DB_URL", setupUrl);
    builder
        .environment()
        .put(
            "XDG_CACHE_HOME",
            NodePackages.HOME
                .resolve(
                    "cache-" + Urls.target(setupUrl).engine() + String.join("-", settings.keySet()))
                .toString());
    Run setup = Run.of(builder, "");
    assertThat(setup.status()).as(setup.err()).isZero();
    List<String> command = SetupEntry.of(setup).command();
    return new Contestant("Ours", url -> Jar.with(Map.of("DB_URL", url), new ArrayList<>(command)));
  }

  /** Read-only, with its two optional tools, and with TLS on MySQL, whose login needs it. */
  private static ProcessBuilder dbhub(String url) {
    String dsn =
        url.startsWith("sqlite")
            ? url
            : url + (url.startsWith("mysql") ? "?sslmode=require" : "?sslmode=disable");
    Path config =
        write(
            """
    sources = [{id = "db", dsn = %s}]
    tools = [
      {name = "execute_sql", source = "db", readonly = true, max_rows = 100},
      {name = "search_objects", source = "db"},
      {name = "explain_sql", source = "db"},
      {name = "health_check", source = "db"}]
    """
                .formatted(Json.write(dsn)));
    return Jar.with(
        Map.of(),
        List.of(
            Peers.node(),
            Peers.program("dbhub"),
            "--transport",
            "stdio",
            "--config",
            config.toString()));
  }

  private static ProcessBuilder toolbox(String url) {
    ConnectionTarget target = Urls.target(url);
    String kind = target.engine().replace("postgresql", "postgres");
    String prefix = kind.toUpperCase(Locale.ROOT) + "_";
    Map<String, String> settings =
        new HashMap<>(
            Map.of(
                prefix + "DATABASE",
                target.database(),
                prefix + "USER",
                target.user(),
                prefix + "PASSWORD",
                target.credential().current().reveal()));
    target
        .endpoints()
        .forEach(
            endpoint ->
                settings.putAll(
                    Map.of(
                        prefix + "HOST",
                        endpoint.host(),
                        prefix + "PORT",
                        String.valueOf(endpoint.port()))));
    return Jar.with(
        settings,
        List.of(Peers.toolbox(), "--prebuilt", kind, "--stdio", "--disable-version-check"));
  }

  private static ProcessBuilder mongodbMcp(String url) {
    return Jar.with(
        Map.of("MDB_MCP_CONNECTION_STRING", url),
        List.of(
            Peers.node(),
            Peers.program("mongodb-mcp-server"),
            "--readOnly",
            "--telemetry",
            "disabled",
            "--disabledTools",
            "atlas,atlas-local,assistant"));
  }

  /** How both SQL peers take a statement. */
  static Request sql(String statement) {
    return Request.of("execute_sql", "sql", statement);
  }

  Stdio start(String url, Map<String, String> settings) {
    ProcessBuilder builder = command.apply(url);
    builder.environment().putAll(settings);
    return new Stdio(builder);
  }

  Stdio start(String url) {
    return start(url, Map.of());
  }

  private static Path write(String text) {
    try {
      Path file = Files.createTempFile("dbhub", ".toml");
      file.toFile().deleteOnExit();
      return Files.writeString(file, text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
