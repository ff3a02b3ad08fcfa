package mcpdb.calllog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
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
    FolderLog log = new FolderLog(folder);
    for (LogSource.Part part : log.parts()) {
      new String(log.read(part.name(), 0, (int) part.size()), UTF_8)
          .lines()
          .forEach(line -> LogEntry.parse(line).ifPresent(entries::add));
    }
    Collections.reverse(entries);
    return entries;
  }

  @Test
  void aFolderOfVersionOneOpensWhole() throws IOException {
    Path sample = Path.of("src/test/resources/call-log-v1");
    List<LogEntry> entries = newestFirst(sample);
    Collections.reverse(entries);
    assertThat(entries)
        .extracting(entry -> Json.write(entry.toJson()))
        .isEqualTo(
            Stream.concat(
                    Files.readAllLines(sample.resolve("calls-2027-01-02.jsonl")).stream(),
                    Files.readAllLines(sample.resolve("calls-2027-01-04.jsonl")).stream())
                .toList())
        .hasSize(8);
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
}
