package mcpdb.viewer;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import mcpdb.calllog.LogSource;
import mcpdb.json.Json;

/** Answers the page's two questions: which calls match, and what is in one of them. */
final class LogPages {
  private static final int PAGE = 100;

  /**
   * The most rows that the page holds. Past it, the list drops its first rows as it gains later
   * ones.
   */
  private static final int MOST_ROWS = 2000;

  private static final Map<String, Duration> PERIODS =
      Map.of("hour", Duration.ofHours(1), "day", Duration.ofDays(1), "week", Duration.ofDays(7));

  private final LogSource source;
  private final LogIndex index;

  /** Those of the last answer, most of which the next will need again. */
  private Map<CallSummary, String> gists = Map.of();

  LogPages(LogSource source) {
    this.source = source;
    this.index = new LogIndex(source);
  }

  /**
   * The figures of all the calls that match, and the first of those calls, down to the one named
   * {@code last} and {@code more} beyond it. Only the state, if {@code seen} is still the version.
   */
  synchronized Map<String, Object> list(Map<String, String> query) throws IOException {
    Duration period = PERIODS.get(query.getOrDefault("period", ""));
    long from =
        period == null
            ? number(query, "from", Long.MIN_VALUE)
            : Instant.now().truncatedTo(ChronoUnit.MINUTES).minus(period).toEpochMilli();
    long to = number(query, "to", Long.MAX_VALUE);
    String version = index.update() + "/" + from;
    Map<String, Object> page =
        Json.object(
            "version",
            version,
            "scope",
            source.scope(),
            "lost",
            source.lost(),
            "unreadable",
            index.unreadable());
    if (version.equals(query.get("seen"))) {
      return page;
    }

    Predicate<CallSummary> tool = is(query, "tool", CallSummary::tool);
    List<CallSummary> calls =
        index.calls(TextSearch.of(query.getOrDefault("text", ""), query.getOrDefault("in", "")));
    calls.removeIf(
        tool.and(is(query, "connection", CallSummary::connection))
            .and(is(query, "outcome", CallSummary::outcome))
            .and(call -> call.time() >= from && call.time() < to)
            .negate());
    page.putAll(
        Json.object(
            "logged",
            index.size(),
            "tools",
            index.choices(PartIndex::tools),
            "connections",
            index.choices(PartIndex::connections),
            "totals",
            Figures.totals(calls),
            "chart",
            Figures.chart(calls, number(query, "zone", 0) * 60_000)));
    Collections.reverse(calls);
    calls.sort(order(query.getOrDefault("sort", "")));
    int through = index.find(query.getOrDefault("last", "")).map(calls::indexOf).orElse(-1) + 1;
    int end =
        (int)
            Math.min(
                calls.size(),
                Math.max(PAGE, through)
                    + Math.max(0, Math.min(MOST_ROWS, number(query, "more", 0))));
    int start = Math.max(0, end - MOST_ROWS);
    page.putAll(
        Json.object(
            "above", start, "below", calls.size() - end, "calls", rows(calls.subList(start, end))));
    return page;
  }

  /** The whole entry; an empty object if the log no longer has it. */
  synchronized Map<String, Object> entry(String id) throws IOException {
    index.update();
    Optional<CallSummary> call = index.find(id);
    return call.isEmpty() ? Map.of() : index.entry(call.get()).map(CallDetail::of).orElse(Map.of());
  }

  private static Comparator<CallSummary> order(String sort) {
    return switch (sort) {
      case "slowest" -> (a, b) -> Double.compare(b.millis(), a.millis());
      case "largest" -> (a, b) -> Integer.compare(b.replyBytes(), a.replyBytes());
      default -> (a, b) -> Long.compare(b.time(), a.time());
    };
  }

  private List<Object> rows(List<CallSummary> calls) throws IOException {
    Map<CallSummary, String> shown = new HashMap<>();
    List<Object> rows = new ArrayList<>();
    for (CallSummary call : calls) {
      String gist =
          gists.containsKey(call)
              ? gists.get(call)
              : index.entry(call).map(CallDetail::gist).orElse("");
      shown.put(call, gist);
      rows.add(
          Json.object(
              "id",
              call.id(),
              "time",
              call.time(),
              "tool",
              call.tool(),
              "connection",
              call.connection(),
              "outcome",
              call.outcome(),
              "ms",
              call.millis(),
              "bytes",
              call.replyBytes(),
              "gist",
              gist));
    }
    gists = shown;
    return rows;
  }

  private static Predicate<CallSummary> is(
      Map<String, String> query, String filter, Function<CallSummary, String> property) {
    String wanted = query.getOrDefault(filter, "");
    return call -> wanted.isEmpty() || wanted.equals(property.apply(call));
  }

  private static long number(Map<String, String> query, String name, long otherwise) {
    String text = query.getOrDefault(name, "");
    return text.matches("-?\\d{1,15}") ? Long.parseLong(text) : otherwise;
  }
}
