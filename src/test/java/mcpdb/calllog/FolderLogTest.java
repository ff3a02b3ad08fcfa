package mcpdb.calllog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import mcpdb.json.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FolderLogTest {
  @TempDir Path folder;

  private static LogEntry entry(String reply) {
    return new LogEntry(
        Instant.EPOCH,
        "test",
        "run_query",
        "a/b",
        Map.of(),
        List.of(),
        BigDecimal.ONE,
        "ok",
        List.of(reply));
  }

  static List<LogEntry> newestFirst(Path folder) throws IOException {
    List<LogEntry> entries = new ArrayList<>();
    new FolderLog(folder)
        .readBackwards(
            "",
            stored -> {
              LogEntry.parse(stored.line()).ifPresent(entries::add);
              return true;
            });
    return entries;
  }

  @Test
  void aFolderOfVersionOneOpensWhole() throws IOException {
    Path sample = Path.of("src/test/resources/call-log-v1");
    List<LogEntry> entries = newestFirst(sample);
    Collections.reverse(entries);
    assertThat(entries)
        .extracting(entry -> Json.write(entry.toJson()))
        .isEqualTo(Files.readAllLines(sample.resolve("calls-2027-01-02.jsonl")))
        .hasSize(3);
  }

  @Test
  void aTornLineCostsOnlyItself() throws IOException {
    FolderLog log = new FolderLog(folder);
    log.write(entry("before"));
    Files.write(
        folder.resolve(folder.toFile().list()[0]),
        Arrays.copyOf("{\"v\":1,\"reply\":[\"用".getBytes(UTF_8), 18),
        StandardOpenOption.APPEND);
    log.write(entry("after"));
    assertThat(newestFirst(folder)).containsExactly(entry("after"), entry("before"));
  }

  @Test
  void pagingFromAnyPositionMissesNothingWhateverTheLinesLengths() throws IOException {
    Random random = new Random(1);
    List<String> lines = new ArrayList<>();
    for (String day : List.of("2026-12-31", "2027-01-01")) {
      List<String> ofDay =
          IntStream.range(0, 150)
              .mapToObj(i -> day + i + "é".repeat(random.nextInt(1 << random.nextInt(18))))
              .toList();
      Files.write(folder.resolve("calls-" + day + ".jsonl"), ofDay);
      lines.addAll(ofDay);
    }
    Deque<LogSource.Stored> read = new ArrayDeque<>();
    for (int page = 0; page < 50; page++) {
      new FolderLog(folder)
          .readBackwards(
              read.isEmpty() ? "" : read.getFirst().position(),
              stored -> read.offerFirst(stored) && read.size() % 7 != 0);
    }
    assertThat(read).extracting(LogSource.Stored::line).isEqualTo(lines);
  }
}
