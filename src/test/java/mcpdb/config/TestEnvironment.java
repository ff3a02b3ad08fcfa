package mcpdb.config;

import java.util.HashMap;
import java.util.Map;

/** A server's environment, written in line. */
public final class TestEnvironment {
  private TestEnvironment() {}

  public static Map<String, String> of(Map<String, String> usual, String... namesAndValues) {
    Map<String, String> all = new HashMap<>(usual);
    for (int i = 0; i < namesAndValues.length; i += 2) {
      all.put(namesAndValues[i], namesAndValues[i + 1]);
    }
    return all;
  }
}
