package mcpdb.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import mcpdb.cli.WarmUp.Step;
import mcpdb.connection.LeasedDriver;
import mcpdb.domain.catalog.CatalogRequest;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.text.UserPaths;
import mcpdb.driver.DriverSettings;
import mcpdb.driver.SqlDriver;

/**
 * Prepares the class archive with which the JVM starts faster, by running the server once. The JVM
 * ignores one that is missing or outdated.
 */
final class ClassArchive {
  /** The system property that tells the server that it runs for the archive. */
  static final String REHEARSING = "mcpdb.rehearsing";

  /** Both handshakes, and the client library of every connection. */
  private static final String REHEARSAL =
      """
      {"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","clientInfo":{"name":"setup"}}}
      {"jsonrpc":"2.0","method":"notifications/initialized"}
      {"jsonrpc":"2.0","id":2,"method":"tools/list"}
      {"jsonrpc":"2.0","id":3,"method":"prompts/list"}
      {"jsonrpc":"2.0","id":4,"method":"server/discover","params":{"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}}
      {"jsonrpc":"2.0","id":5,"method":"tools/list","params":{"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}}
      {"jsonrpc":"2.0","id":6,"method":"tools/call","params":{"name":"list_connections","arguments":{"check":true}}}
      """;

  private static final Pattern ESCAPED_IN_URL = Pattern.compile("[^!-~]");

  private ClassArchive() {}

  /** The flag that uses the archive; none if it could not be made. */
  static List<String> prepare(Launch launch, Map<String, String> environment) {
    // One for each jar and JVM, since neither can use another's.
    Path archive =
        cacheFolder(environment)
            .resolve(
                "classes-"
                    + Runtime.version().feature()
                    + "-"
                    + Integer.toHexString(List.of(launch.java(), launch.jar()).hashCode())
                    + ".jsa");
    Path partial = Path.of(archive + "." + ProcessHandle.current().pid());
    try {
      Files.createDirectories(archive.getParent());
      rehearse(launch, partial);
      // A JVM that met a half-written archive would crash.
      Files.move(partial, archive, StandardCopyOption.ATOMIC_MOVE);
      if (Runtime.version().feature() < 24 && ESCAPED_IN_URL.matcher(launch.jar()).find()) {
        System.err.println(
            "The server starts faster from a path without spaces or accents: before version 24, Java leaves the classes of such a jar out of its archive.");
      }
      return List.of("-XX:SharedArchiveFile=" + archive);
    } catch (IOException | InterruptedException e) {
      System.err.println(
          "No class archive could be made in "
              + archive.getParent()
              + " ("
              + e.getClass().getSimpleName()
              + ": "
              + e.getMessage()
              + "), which costs only start-up time.");
      return List.of();
    }
  }

  private static void rehearse(Launch launch, Path archive)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(List.of(launch.java()));
    command.addAll(
        launch.arguments(
            List.of("-XX:ArchiveClassesAtExit=" + archive, "-D" + REHEARSING + "=true")));
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .redirectError(ProcessBuilder.Redirect.DISCARD);
    builder.environment().put("DB_CONNECT_TIMEOUT_MS", "2000");
    builder.environment().put("DB_QUERY_TIMEOUT_MS", "2000");
    Process server = builder.start();
    try (OutputStream in = server.getOutputStream()) {
      in.write(REHEARSAL.getBytes(UTF_8));
    }
    if (!server.waitFor(2, TimeUnit.MINUTES) || server.exitValue() != 0) {
      server.destroyForcibly().waitFor();
      Files.deleteIfExists(archive);
      throw new IOException("the JVM that was to write it failed");
    }
  }

  /**
   * Runs in the rehearsing server, since a lambda is archived only once it has run. The warm-up
   * covers the shared code, and this the active engine's.
   */
  static void useEngine(Application application) {
    if (!WarmUp.connect(application)) {
      return;
    }
    for (Step step : engineSteps(application)) {
      application.toolbox().prepare("setup", step.tool(), step.arguments()).run();
    }
  }

  /** They ask for no row of a table, and one that does not fit the engine sends nothing. */
  private static List<Step> engineSteps(Application application) {
    List<Step> steps =
        new ArrayList<>(
            List.of(
                new Step("list_databases"),
                new Step("search_schema", "text", "id"),
                new Step("run_query", "query", "select 1 as a order by 1"),
                new Step("diagnose")));
    try {
      steps.addAll(
          application.read(application.drivers().resolve("", ""), ClassArchive::stepsOnOneTable));
    } catch (ToolException e) {
      // The archive only lacks a few classes.
    }
    return steps;
  }

  private static List<Step> stepsOnOneTable(LeasedDriver db) {
    List<Step> steps = new ArrayList<>();
    db.catalog(CatalogRequest.NAMES).tables().stream()
        .filter(table -> !table.isView())
        .map(Table::name)
        .findFirst()
        .ifPresent(
            table -> {
              steps.add(new Step("describe_table", "tables", table.toString()));
              if (db.driver() instanceof SqlDriver sql) {
                steps.add(
                    new Step(
                        "explain_query",
                        "query",
                        "select * from " + table.render(sql::quote) + " order by 1"));
              }
            });
    return steps;
  }

  private static Path cacheFolder(Map<String, String> environment) {
    String named =
        Stream.of("XDG_CACHE_HOME", "LOCALAPPDATA")
            .map(name -> environment.getOrDefault(name, ""))
            .filter(value -> !value.isBlank())
            .findFirst()
            .orElse(
                environment.getOrDefault("HOME", "~")
                    + (System.getProperty("os.name").startsWith("Mac")
                        ? "/Library/Caches"
                        : "/.cache"));
    return UserPaths.resolve(named).resolve(DriverSettings.CLIENT_NAME);
  }
}
