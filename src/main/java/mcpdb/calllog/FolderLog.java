package mcpdb.calllog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import mcpdb.json.Json;

/**
 * A folder with one file of JSON Lines for each day (UTC), shared by all processes. Nothing in it
 * is ever deleted.
 */
public record FolderLog(Path folder) implements LogSink, LogSource {
  private static final Pattern FILE_NAME = Pattern.compile("calls-\\d{4}-\\d\\d-\\d\\d\\.jsonl");
  private static final int BLOCK = 1 << 16;

  /** Longer than any entry; a line past it is not one. */
  private static final int MAX_LINE = 32 << 20;

  @Override
  public void write(LogEntry entry) throws IOException {
    AppendedFiles.append(
        folder.resolve("calls-" + LocalDate.now(ZoneOffset.UTC) + ".jsonl"),
        Json.write(entry.toJson()));
  }

  /** A position is a file's name and the offset at which the line ends. */
  @Override
  public void readBackwards(String before, Predicate<Stored> reader) throws IOException {
    String[] place = before.split(":", 2);
    for (String name : newestFirst()) {
      if (before.isEmpty() || name.compareTo(place[0]) <= 0) {
        long end =
            name.equals(place[0]) && place.length == 2 && place[1].matches("\\d{15}~?")
                ? Long.parseLong(place[1].substring(0, 15))
                : Long.MAX_VALUE;
        if (!readBackwards(
            name,
            end,
            stored ->
                (!before.isEmpty() && stored.position().compareTo(before) >= 0)
                    || reader.test(stored))) {
          return;
        }
      }
    }
  }

  private List<String> newestFirst() {
    return Stream.of(requireNonNullElse(folder.toFile().list(), new String[0]))
        .filter(FILE_NAME.asMatchPredicate())
        .sorted(Comparator.reverseOrder())
        .toList();
  }

  private boolean readBackwards(String name, long limit, Predicate<Stored> reader)
      throws IOException {
    try (RandomAccessFile file = new RandomAccessFile(folder.resolve(name).toFile(), "r")) {
      long end = Math.min(limit, file.length());
      for (int size = BLOCK; end > 0; ) {
        long start = Math.max(0, end - size);
        byte[] block = new byte[(int) (end - start)];
        file.seek(start);
        file.readFully(block);
        int lineEnd = block.length;
        for (int i = lineEnd - 1; i >= (start == 0 ? -1 : 0); i--) {
          if (i < 0 || block[i] == '\n') {
            String offset = Long.toString(start + lineEnd);
            if (lineEnd > i + 1
                && !reader.test(
                    new Stored(
                        name + ":" + "0".repeat(15 - offset.length()) + offset,
                        new String(block, i + 1, lineEnd - i - 1, UTF_8)))) {
              return false;
            }
            lineEnd = i;
          }
        }
        boolean whole = lineEnd < block.length;
        end = whole ? start + lineEnd : size >= MAX_LINE ? start : end;
        size = whole || size >= MAX_LINE ? BLOCK : 2 * size;
      }
    }
    return true;
  }
}
