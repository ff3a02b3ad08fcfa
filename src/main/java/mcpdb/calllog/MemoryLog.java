package mcpdb.calllog;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import mcpdb.json.Json;

/** The latest entries, for a viewer that has no folder to read. */
final class MemoryLog implements LogSink, LogSource {
  private static final long MAX_BYTES = 8 << 20;

  /** Each entry is a part of its own, so that the oldest can go. */
  private final Map<String, byte[]> lines = new LinkedHashMap<>();

  private long written;
  private long bytes;

  @Override
  public synchronized void write(LogEntry entry) {
    byte[] line = (Json.write(entry.toJson()) + "\n").getBytes(UTF_8);
    lines.put(String.valueOf(written++), line);
    bytes += line.length;
    for (Iterator<byte[]> oldest = lines.values().iterator();
        bytes > MAX_BYTES && lines.size() > 1;
        oldest.remove()) {
      bytes -= oldest.next().length;
    }
  }

  @Override
  public synchronized List<Part> parts() {
    return lines.entrySet().stream()
        .map(line -> new Part(line.getKey(), line.getValue().length, 0))
        .toList();
  }

  @Override
  public synchronized byte[] read(String part, long offset, int length) {
    byte[] line = lines.getOrDefault(part, new byte[0]);
    return Arrays.copyOfRange(
        line, (int) Math.min(offset, line.length), (int) Math.min(offset + length, line.length));
  }

  @Override
  public synchronized String scope() {
    return (written > lines.size()
            ? "only the latest " + lines.size() + " of this process's " + written + " calls"
            : "this process's calls since its start")
        + "; set DB_LOG_DIR to keep all";
  }
}
