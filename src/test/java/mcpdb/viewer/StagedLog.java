package mcpdb.viewer;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mcpdb.calllog.LogEntry;
import mcpdb.json.Json;

/** A log folder whose entries a test dictates. */
public record StagedLog(Path folder) {
  public static final Instant START = Instant.parse("2026-03-02T09:00:00.250Z");

  public static LogEntry call(
      Instant time, String tool, String query, double millis, String outcome, String reply) {
    BigDecimal took = BigDecimal.valueOf(millis);
    return new LogEntry(
        time,
        "test",
        tool,
        "shop/main",
        Map.of("query", query),
        outcome.equals("refused") ? List.of() : List.of(new LogEntry.Sent(query, took)),
        took,
        outcome,
        List.of(reply));
  }

  /** Reads that are numbered from {@code from} up to {@code to}, a second apart. */
  static Stream<LogEntry> reads(int from, int to) {
    return IntStream.range(from, to)
        .mapToObj(
            n ->
                call(
                    START.plusSeconds(n),
                    "run_query",
                    "select " + n,
                    1,
                    "ok",
                    "n\n" + n + "\n\n1 row · shop/main"));
  }

  /**
   * 2,000 calls. 134 were refused, none among the newest 100; an early one took 4.4 s, and another
   * has the largest reply. 41 name the table {@code category}, and 444 more have a column of that
   * name in their reply.
   */
  static Stream<LogEntry> day() {
    return IntStream.range(0, 2000)
        .mapToObj(
            n -> {
              Instant time = START.plusSeconds(10L * n);
              if (n < 134) {
                return call(
                    time,
                    "run_query",
                    "delete from orders where id = " + n,
                    0.1,
                    "refused",
                    "Refused: DELETE is not a read.");
              }
              return call(
                  time,
                  n == 150 ? "explain_query" : "run_query",
                  n >= 200 && n < 241
                      ? "select * from Category where id = " + n
                      : "select * from product where id = " + n,
                  n == 150 ? 4400 : 2.4,
                  "ok",
                  (n >= 200 && n < 685 ? "category" : "name")
                      + "\n"
                      + "x".repeat(n == 700 ? 5120 : 5)
                      + "\n\n1 row · shop/main");
            });
  }

  public Path file() {
    return folder.resolve("calls-2026-03-02.jsonl");
  }

  public void append(Stream<LogEntry> entries) throws IOException {
    Files.write(
        file(),
        entries.map(entry -> Json.write(entry.toJson())).toList(),
        StandardOpenOption.CREATE,
        StandardOpenOption.APPEND);
  }
}
