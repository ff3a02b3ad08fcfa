package mcpdb.viewer;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mcpdb.calllog.FolderLog;
import mcpdb.calllog.LogEntry;
import mcpdb.calllog.LogSource;
import mcpdb.domain.text.Texts;
import mcpdb.json.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LogPagesTest {
  @TempDir Path folder;

  private static List<String> column(Map<String, Object> page, String name) {
    return Json.list(page.get("calls")).stream()
        .map(call -> Json.text(Json.at(call, name)))
        .toList();
  }

  private LogPages pages() {
    return new LogPages(new FolderLog(folder));
  }

  /**
   * The second file is as the first release wrote it, with bound values in comments and a reply
   * that lost cells.
   */
  @Test
  void aFolderOfVersionOneOpensWholeAndItsBoundValuesAreFilledIn() throws IOException {
    LogPages pages = new LogPages(new FolderLog(Path.of("src/test/resources/call-log-v1")));
    Map<String, Object> page = pages.list(Map.of());
    assertThat(page).containsEntry("unreadable", 0).containsEntry("logged", 8);
    List<String> details = new ArrayList<>();
    for (String id : column(page, "id")) {
      details.add(Json.write(pages.entry(id)));
    }
    assertThat(details)
        .hasSize(8)
        .allMatch(detail -> detail.contains("\"reply\":[{"))
        .noneMatch(detail -> detail.contains("\\n-- ["))
        .anyMatch(detail -> detail.contains("name IN ('category')"))
        .anyMatch(
            detail ->
                detail.contains("[[\"id\",\"note\"],[\"9007199254740993\",\"用户, \\\"VIP\\\"\"]]"));
  }

  /** The quick reading and the search's first sieve work on bytes, and must agree with a parser. */
  @Test
  void summariesAndSearchesAgreeWithTheParsedEntriesWhateverTheyHold() throws IOException {
    Random random = new Random(1);
    List<String> parts =
        List.of(
            "\"",
            "\\",
            "\n",
            "ame",
            "\u0007",
            "],\"ms\":7,\"outcome\":\"error\",\"reply\":[",
            "\"]}",
            "用户",
            "ЗАКАЗ",
            "É",
            "😀",
            "text",
            "/",
            "x".repeat(40_000));
    Supplier<String> text =
        () ->
            IntStream.range(0, random.nextInt(5))
                .mapToObj(i -> parts.get(random.nextInt(parts.size())))
                .collect(joining());
    List<LogEntry> entries =
        IntStream.range(0, 90)
            .mapToObj(
                n ->
                    new LogEntry(
                        StagedLog.START.minusMillis(125L * n),
                        "c",
                        n % 9 == 0 ? "t\"" : "工具",
                        "a/b",
                        Map.of(
                            "filter",
                            Json.object(
                                "a",
                                List.of(),
                                "ms",
                                1,
                                "outcome",
                                text.get(),
                                n % 4 == 0 ? "reply" : "b",
                                List.of("x"))),
                        List.of(new LogEntry.Sent(text.get(), BigDecimal.ONE)),
                        BigDecimal.valueOf(n),
                        "ok",
                        Stream.generate(text)
                            .limit(n % 3)
                            .map(reply -> n == 40 ? reply + "y".repeat(600_000) : reply)
                            .toList()))
            .toList();
    new StagedLog(folder).append(entries.stream());
    LogPages pages = pages();
    Map<String, Object> page = pages.list(Map.of());
    assertThat(column(page, "bytes"))
        .isEqualTo(
            entries.stream()
                .map(entry -> "" + Texts.utf8Length(String.join("", entry.reply())))
                .toList());
    assertThat(column(page, "time"))
        .isEqualTo(entries.stream().map(entry -> "" + entry.time().toEpochMilli()).toList());
    assertThat(column(page, "tool")).isEqualTo(entries.stream().map(LogEntry::tool).toList());
    assertThat(column(page, "outcome")).containsOnly("ok");
    for (String sought :
        List.of(
            "name", "\name", "\"", "\\", "用户", "заказ", "é", "😀", "TEXT", "reply", "/", "\"]}")) {
      assertThat(column(pages.list(Map.of("text", sought, "in", "replies")), "ms"))
          .as(sought)
          .isEqualTo(
              entries.stream()
                  .filter(
                      entry ->
                          entry.reply().stream()
                              .anyMatch(
                                  block ->
                                      block
                                          .toLowerCase(Locale.ROOT)
                                          .contains(sought.toLowerCase(Locale.ROOT))))
                  .map(entry -> "" + entry.millis().doubleValue())
                  .toList());
    }
  }

  @Test
  void aLineThatIsTornAnywhereCostsOnlyItselfAndIsCounted() throws IOException {
    StagedLog log = new StagedLog(folder);
    String line =
        Json.write(
            StagedLog.call(StagedLog.START, "run_query", "q", 1, "ok", "]} {\"a\":[\"b\"]}")
                .toJson());
    Files.write(
        log.file(),
        IntStream.rangeClosed(1, line.length()).mapToObj(end -> line.substring(0, end)).toList());
    assertThat(pages().list(Map.of()))
        .containsEntry("logged", 1)
        .containsEntry("unreadable", line.length() - 1);
  }

  @Test
  void aLineAppearsOnceWhenItIsWhole() throws IOException {
    StagedLog log = new StagedLog(folder);
    LogPages pages = pages();
    String line = Json.write(StagedLog.reads(0, 1).toList().get(0).toJson());
    List<Object> logged = new ArrayList<>();
    for (String piece : List.of(line.substring(0, 50), line.substring(50), "\n", line + "\n")) {
      Files.writeString(log.file(), piece, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
      Map<String, Object> page = pages.list(Map.of("text", "select 0"));
      assertThat(page).containsEntry("unreadable", 0);
      logged.add(Json.at(page, "totals", "calls"));
    }
    assertThat(logged).containsExactly(0, 1, 1, 2);
  }

  @Test
  void aFileThatIsReplacedByALongerOneIsReadAgain() throws IOException {
    StagedLog log = new StagedLog(folder);
    LogPages pages = pages();
    log.append(StagedLog.reads(1, 3));
    String gone = column(pages.list(Map.of("text", "select")), "id").get(0);
    Files.delete(log.file());
    log.append(StagedLog.reads(4, 7));
    assertThat(column(pages.list(Map.of("text", "select")), "gist"))
        .containsExactly("select 6", "select 5", "select 4");
    assertThat(pages.entry(gone)).isEmpty();
  }

  @Test
  void laterQuestionsReadOnlyWhatIsNewAndPagingReachesEveryCall() throws IOException {
    StagedLog log = new StagedLog(folder);
    log.append(StagedLog.reads(0, 5000));
    FolderLog files = new FolderLog(folder);
    AtomicLong read = new AtomicLong();
    LogPages pages =
        new LogPages(
            new LogSource() {
              @Override
              public List<Part> parts() throws IOException {
                return files.parts();
              }

              @Override
              public byte[] read(String part, long offset, int length) throws IOException {
                byte[] bytes = files.read(part, offset, length);
                read.addAndGet(bytes.length);
                return bytes;
              }

              @Override
              public String scope() {
                return "";
              }
            });
    String version = Json.text(pages.list(Map.of("text", "select")).get("version"));
    read.set(0);
    assertThat(pages.list(Map.of("text", "select", "seen", version))).doesNotContainKey("calls");
    log.append(StagedLog.reads(5000, 5001));
    Map<String, Object> page = pages.list(Map.of("text", "select", "seen", version));
    assertThat(Json.at(page, "totals", "calls")).isEqualTo(5001);
    assertThat(read).hasValueLessThan(2000);
    Set<String> seen = new HashSet<>();
    while (!page.get("below").equals(0)) {
      List<String> ids = column(page, "id");
      page = pages.list(Map.of("last", ids.get(ids.size() - 1), "more", "700"));
      seen.addAll(column(page, "gist"));
    }
    assertThat(seen).hasSize(5001);
    assertThat(page).containsEntry("above", 3001);
  }

  @Test
  void aPeriodLimitsTheFigures() throws IOException {
    new StagedLog(folder)
        .append(
            Stream.of(30, 90, 3000, 20_000)
                .map(
                    minutes ->
                        StagedLog.call(
                            Instant.now().minusSeconds(60L * minutes),
                            "run_query",
                            "q",
                            minutes,
                            "ok",
                            "")));
    List<Object> slowest = new ArrayList<>();
    for (String period : List.of("hour", "day", "week", "")) {
      slowest.add(Json.at(pages().list(Map.of("period", period)), "totals", "slowest"));
    }
    assertThat(slowest).containsExactly(30.0, 90.0, 3000.0, 20_000.0);
  }

  @Test
  void aSearchInStatementsFindsTheTablesThatWereReadAndNotTheServersOwnWords() throws IOException {
    String own =
        "BEGIN READ ONLY\n;SET LOCAL idle_in_transaction_session_timeout=1\n;WITH seen(a) AS (SELECT name FROM pg_roles JOIN information_schema.events) SELECT * FROM seen\n;";
    List<String> sent =
        List.of(
            own,
            own + "SELECT 1 FROM public.\"session\" JOIN roles r",
            "{\"find\":\"session\",\"filter\":{\"name\":1}}");
    new StagedLog(folder)
        .append(
            IntStream.range(0, 3)
                .mapToObj(
                    n ->
                        new LogEntry(
                            StagedLog.START.minusSeconds(n),
                            "c",
                            "find_joins",
                            "a/b",
                            Map.of("tables", "t" + n),
                            List.of(new LogEntry.Sent(sent.get(n), BigDecimal.ONE)),
                            BigDecimal.ONE,
                            "ok",
                            List.of())));
    LogPages pages = pages();
    assertThat(column(pages.list(Map.of("text", "session", "in", "statements")), "gist"))
        .containsExactly("t1", "t2");
    assertThat(column(pages.list(Map.of("text", "roles", "in", "statements")), "gist"))
        .containsExactly("t1");
    for (String word : List.of("name", "events", "seen", "local")) {
      assertThat(column(pages.list(Map.of("text", word, "in", "statements")), "gist"))
          .as(word)
          .isEmpty();
    }
    assertThat(column(pages.list(Map.of("text", "pg_rol")), "gist")).containsExactly("t0", "t1");
  }

  @Test
  void aRowMarksTheLineBreaksOfItsStatement() throws IOException {
    new StagedLog(folder)
        .append(
            Stream.of(
                StagedLog.call(
                    StagedLog.START, "run_query", "\nselect 1 -- x\r\n\n  , 2\n", 1, "ok", "")));
    assertThat(column(pages().list(Map.of()), "gist")).containsExactly("select 1 -- x ⏎ , 2");
  }
}
