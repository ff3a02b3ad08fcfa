package mcpdb.benchmark;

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
import java.util.stream.Stream;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.json.Json;
import mcpdb.testing.Jar;
import mcpdb.testing.NodePackages;
import mcpdb.testing.Request;
import mcpdb.testing.Run;
import mcpdb.testing.Urls;

/** A server that can be started on a database, and how it is asked a query in SQL. */
record Contestant(
    String name, Function<String, ProcessBuilder> command, Function<String, Request> sql) {
  /** With the entry that {@code setup} prints. */
  static Contestant tuned(String setupUrl) {
    Run setup =
        Run.of(
            Jar.with(
                Map.of(
                    "DB_URL",
                    setupUrl,
                    "XDG_CACHE_HOME",
                    NodePackages.HOME
                        .resolve("cache-" + Urls.target(setupUrl).engine())
                        .toString()),
                List.of(Jar.JAVA, "-jar", Jar.PATH.toString(), "setup")),
            "");
    Object entry = Json.at(Json.parse(setup.out()), "mcpServers", "db");
    return ours(
        "ours",
        Stream.concat(
                Stream.of(Json.at(entry, "command")), Json.list(Json.at(entry, "args")).stream())
            .map(Json::text)
            .toList());
  }

  static Contestant plain() {
    return ours("ours, plain java -jar", List.of(Jar.JAVA, "-jar", Jar.PATH.toString()));
  }

  private static Contestant ours(String name, List<String> command) {
    return new Contestant(
        name, url -> Jar.with(Map.of("DB_URL", url), new ArrayList<>(command)), Request::query);
  }

  static Contestant dbhub() {
    return new Contestant(
        "DBHub",
        url -> {
          String dsn =
              url.startsWith("sqlite")
                  ? url
                  : url + (url.startsWith("mysql") ? "?sslmode=require" : "?sslmode=disable");
          Path config =
              write(
                  "[[sources]]\nid = \"db\"\ndsn = "
                      + Json.write(dsn)
                      + "\n[[tools]]\nname = \"execute_sql\"\nsource = \"db\"\nreadonly = true\nmax_rows = 100\n[[tools]]\nname = \"search_objects\"\nsource = \"db\"\n");
          return Jar.with(
              Map.of(),
              List.of(
                  Peers.node(),
                  Peers.program("dbhub"),
                  "--transport",
                  "stdio",
                  "--config",
                  config.toString()));
        },
        sql -> Request.of("execute_sql", "sql", sql));
  }

  static Contestant toolbox() {
    return new Contestant(
        "Toolbox",
        url -> {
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
        },
        sql -> Request.of("execute_sql", "sql", sql));
  }

  static Contestant mongodbMcp() {
    return new Contestant(
        "mongodb-mcp-server",
        url ->
            Jar.with(
                Map.of("MDB_MCP_CONNECTION_STRING", url),
                List.of(
                    Peers.node(),
                    Peers.program("mongodb-mcp-server"),
                    "--readOnly",
                    "--telemetry",
                    "disabled",
                    "--disabledTools",
                    "atlas,atlas-local,assistant")),
        null);
  }

  Stdio start(String url) {
    return new Stdio(command.apply(url));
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
