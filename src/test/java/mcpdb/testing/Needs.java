package mcpdb.testing;

import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Skips a test on a server that is older than a feature that the test uses. */
public final class Needs {
  private static final Map<String, String> VERSIONS = new ConcurrentHashMap<>();

  private Needs() {}

  /** {@code since} is a product and a version, as in "MySQL 8.0.18". Other products go on. */
  public static void version(String url, String since, String feature) {
    assumeFalse(isBefore(url, since), feature + " came with " + since);
  }

  public static boolean isBefore(String url, String since) {
    String[] wanted = since.split(" ", 2);
    Matcher found =
        Pattern.compile(wanted[0] + " (\\d+(\\.\\d+)*)")
            .matcher(VERSIONS.computeIfAbsent(url, Needs::ask));
    return found.find() && Arrays.compare(numbers(found.group(1)), numbers(wanted[1])) < 0;
  }

  private static int[] numbers(String version) {
    return Arrays.stream(version.split("\\.", -1)).mapToInt(Integer::parseInt).toArray();
  }

  private static String ask(String url) {
    try (McpClient client = McpClient.start(McpClient.Mode.IN_PROCESS, Map.of("DB_URL", url))) {
      return client.call("list_connections", "check", true).ok();
    }
  }
}
