package mcpdb.benchmark;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Runs the parts that the arguments name, or all of them, and prints tables of Markdown. It is no
 * test, and asserts no speed.
 */
public final class Benchmark {
  private interface Part {
    void run() throws Exception;
  }

  private Benchmark() {}

  public static void main(String[] names) throws Exception {
    Map<String, Part> parts = new LinkedHashMap<>();
    parts.put("postgres", () -> new SqlRace(Subject.POSTGRES).run("PostgreSQL"));
    parts.put("mysql", () -> new SqlRace(Subject.MYSQL).run("MySQL"));
    parts.put("sqlite", () -> new SqlRace(Subject.SQLITE).run("SQLite"));
    parts.put("mongodb", MongoRace::run);
    parts.put("tools", ToolSweep::run);
    parts.put("schema", SchemaRace::run);
    parts.put("export", ExportRace::run);
    parts.put("viewer", ViewerRace::run);
    if (!parts.keySet().containsAll(List.of(names))) {
      throw new IllegalArgumentException("The parts are " + parts.keySet());
    }
    try {
      for (String name : names.length == 0 ? parts.keySet() : List.of(names)) {
        parts.get(name).run();
      }
    } finally {
      ProcessHandle.current().children().forEach(ProcessHandle::destroy);
    }
  }
}
