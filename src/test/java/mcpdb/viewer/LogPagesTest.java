package mcpdb.viewer;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import mcpdb.calllog.FolderLog;
import mcpdb.json.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LogPagesTest {
  @Test
  void theFirstPageReadsNoMoreOfALongLogThanOfAShortOne(@TempDir Path folder) throws IOException {
    String line =
        Files.readAllLines(Path.of("src/test/resources/call-log-v1/calls-2027-01-02.jsonl")).get(0);
    Files.write(folder.resolve("calls-2027-01-02.jsonl"), Collections.nCopies(100_000, line));
    AtomicInteger read = new AtomicInteger();
    LogPages pages =
        new LogPages(
            (before, reader) ->
                new FolderLog(folder)
                    .readBackwards(
                        before, stored -> read.incrementAndGet() > 0 && reader.test(stored)));
    Map<String, Object> first = pages.list(Map.of());
    assertThat(Json.list(first.get("calls"))).hasSize(100);
    assertThat(read).hasValue(100);
    assertThat(Json.list(pages.list(Map.of("after", Json.text(first.get("newest")))).get("calls")))
        .isEmpty();
    assertThat(pages.entry(Json.text(first.get("next")))).containsEntry("tool", "run_query");
  }
}
