package mcpdb.benchmark;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * Runs the parts that the arguments name, or the main three, and prints tables of Markdown. It is
 * no test, and asserts no speed.
 */
public final class Benchmark {
  private static final List<String> MAIN_PARTS = List.of("jobs", "loopback", "trips");

  private interface Part {
    void run() throws Exception;
  }

  private Benchmark() {}

  public static void main(String[] names) throws Exception {
    Map<String, Part> parts = new LinkedHashMap<>();
    parts.put("jobs", JobRace::run);
    parts.put("loopback", LoopbackRace::run);
    parts.put("trips", TripCount::run);
    parts.put("schema", SchemaGrowth::run);
    parts.put("export", ExportRace::run);
    parts.put("viewer", ViewerRace::run);
    if (!parts.keySet().containsAll(List.of(names))) {
      throw new IllegalArgumentException("The parts are " + parts.keySet());
    }
    try {
      for (String name : names.length == 0 ? MAIN_PARTS : List.of(names)) {
        long start = System.nanoTime();
        parts.get(name).run();
        System.err.println(
            "\nThe part "
                + name
                + " took "
                + TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - start)
                + " s.");
      }
    } finally {
      ProcessHandle.current().children().forEach(ProcessHandle::destroy);
    }
  }
}
