package mcpdb.testing;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The packaged jar. */
public final class Jar {
  public static final Path PATH = Path.of("target", "mcp-db-server.jar").toAbsolutePath();
  public static final String JAVA =
      Path.of(System.getProperty("java.home"), "bin", "java").toString();

  private Jar() {}

  /**
   * In a small heap, with a zone and a locale that expose careless code, and in a folder without a
   * {@code .env}.
   */
  public static ProcessBuilder process(Map<String, String> settings, String... arguments) {
    List<String> command =
        new ArrayList<>(
            List.of(
                JAVA,
                "-Xmx256m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-Duser.timezone=Asia/Shanghai",
                "-Duser.language=tr",
                "-Duser.country=TR",
                "-jar",
                PATH.toString()));
    command.addAll(List.of(arguments));
    ProcessBuilder builder = with(settings, command).directory(PATH.getParent().toFile());
    // The developer's own password files are in the real one.
    builder
        .environment()
        .put("HOME", settings.getOrDefault("HOME", PATH.resolveSibling("home").toString()));
    return builder;
  }

  /** Any command, with these settings in place of the developer's own. */
  public static ProcessBuilder with(Map<String, String> settings, List<String> command) {
    ProcessBuilder builder = new ProcessBuilder(command);
    builder
        .environment()
        .keySet()
        .removeIf(
            name ->
                name.matches(
                    "(DB_|MYSQL_|PG).*|.*_(URL|URI|DSN)|(POSTGRES|MSSQL|CLICKHOUSE|REDIS)_HOST"));
    builder.environment().put("LC_ALL", "C.UTF-8");
    builder.environment().putAll(settings);
    return builder;
  }
}
