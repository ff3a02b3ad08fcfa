package mcpdb.calllog;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;
import mcpdb.json.Json;

/** The latest entries, for a viewer that has no folder to read. */
final class MemoryLog implements LogSink, LogSource {
  private static final long MAX_CHARACTERS = 8_000_000;

  private final Deque<Stored> newestFirst = new ArrayDeque<>();

  /**
   * Starts at the clock, so that a page which stays open over a restart takes the new entries for
   * newer.
   */
  private long position = System.currentTimeMillis() * 1000;

  private long characters;

  @Override
  public synchronized void write(LogEntry entry) {
    String line = Json.write(entry.toJson());
    newestFirst.addFirst(new Stored(String.valueOf(position++), line));
    characters += line.length();
    while (characters > MAX_CHARACTERS && newestFirst.size() > 1) {
      characters -= newestFirst.removeLast().line().length();
    }
  }

  @Override
  public void readBackwards(String before, Predicate<Stored> reader) {
    for (Stored stored : snapshot()) {
      if ((before.isEmpty() || stored.position().compareTo(before) < 0) && !reader.test(stored)) {
        return;
      }
    }
  }

  private synchronized List<Stored> snapshot() {
    return List.copyOf(newestFirst);
  }
}
