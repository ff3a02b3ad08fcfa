package mcpdb.testing;

import java.util.LinkedHashMap;
import java.util.Map;
import mcpdb.json.Json;

/** A tool call. */
public record Request(String tool, Map<String, Object> arguments) {
  public static Request of(String tool, Object... namesAndValues) {
    return new Request(tool, Json.object(namesAndValues));
  }

  public static Request query(String sql) {
    return of("run_query", "query", sql);
  }

  public Request with(String name, Object value) {
    Map<String, Object> more = new LinkedHashMap<>(arguments);
    more.put(name, value);
    return new Request(tool, more);
  }
}
