package mcpdb.viewer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import mcpdb.calllog.LogEntry;
import mcpdb.calllog.LogSource;

/**
 * Keeps a summary of every entry in memory, so that a question about the whole log reads only what
 * is new.
 */
final class LogIndex {
  private static final int MOST_CHOICES = 200;

  private final LogSource source;
  private final Map<String, String> names = new ConcurrentHashMap<>();
  private List<LogSource.Part> parts = List.of();
  private Map<String, PartIndex> indexes = Map.of();

  /** Starts at the clock, so that no version of an earlier process comes again. */
  private long version = System.currentTimeMillis() * 1000;

  LogIndex(LogSource source) {
    this.source = source;
  }

  /** Catches up with the log. The number that it returns changes whenever the log has. */
  long update() throws IOException {
    List<LogSource.Part> now = source.parts();
    if (!now.equals(parts)) {
      Map<String, PartIndex> kept = new LinkedHashMap<>();
      now.forEach(
          part ->
              kept.put(
                  part.name(),
                  requireNonNullElseGet(
                      indexes.get(part.name()), () -> new PartIndex(source, part.name()))));
      now.parallelStream()
          .forEach(
              part -> {
                try {
                  requireNonNull(kept.get(part.name())).update(part, this::shared);
                } catch (IOException e) {
                  throw new UncheckedIOException(e);
                }
              });
      indexes = kept;
      parts = now;
      version++;
    }
    return version;
  }

  private String shared(String name) {
    String known = names.get(name);
    return known != null ? known : names.computeIfAbsent(name, same -> same);
  }

  /** In the order of writing. */
  List<CallSummary> calls(TextSearch search) {
    List<CallSummary> calls = new ArrayList<>();
    List.copyOf(indexes.values()).parallelStream()
        .map(part -> search.isEmpty() ? part.calls() : part.matching(search))
        .forEachOrdered(calls::addAll);
    return calls;
  }

  int size() {
    return indexes.values().stream().mapToInt(part -> part.calls().size()).sum();
  }

  /** What a filter offers: the commonest values, in alphabetical order. */
  List<String> choices(Function<PartIndex, Map<String, Integer>> counts) {
    Map<String, Integer> all = new HashMap<>();
    indexes
        .values()
        .forEach(
            part ->
                counts.apply(part).forEach((name, count) -> all.merge(name, count, Integer::sum)));
    all.remove("");
    return all.entrySet().stream()
        .sorted(Map.Entry.<String, Integer>comparingByValue().reversed())
        .limit(MOST_CHOICES)
        .map(Map.Entry::getKey)
        .sorted()
        .toList();
  }

  /** Lines that were torn, or are of a later version. */
  int unreadable() {
    return indexes.values().stream().mapToInt(PartIndex::unreadable).sum();
  }

  Optional<CallSummary> find(String id) {
    String[] place = id.split(":", -1);
    PartIndex part = indexes.get(place[0]);
    return part == null
        ? Optional.empty()
        : part.calls().stream()
            .filter(call -> id.endsWith(":" + call.time()) && call.id().equals(id))
            .findFirst();
  }

  /** Empty if its file has just been deleted. */
  Optional<LogEntry> entry(CallSummary call) throws IOException {
    return LogEntry.parse(new String(PartIndex.line(source, call), UTF_8));
  }
}
