package mcpdb.viewer;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import mcpdb.calllog.LogEntry;
import mcpdb.calllog.LogSource;
import mcpdb.domain.text.Texts;
import mcpdb.json.Json;
import org.jspecify.annotations.Nullable;

/** Answers the page's two questions: which calls match, and what is in one of them. */
record LogPages(LogSource source) {
  private static final int PAGE = 100;

  /**
   * A filter that matches little gives up its turn after this many lines, and the page asks on from
   * there.
   */
  private static final int MOST_SCANNED = 20_000;

  private static final int GIST_LENGTH = 240;

  /**
   * Summaries of the newest matching calls between the positions {@code after} and {@code before}.
   */
  Map<String, Object> list(Map<String, String> query) throws IOException {
    Scan scan = new Scan(query);
    source.readBackwards(query.getOrDefault("before", ""), scan);
    return Json.object("calls", scan.calls, "newest", scan.newest, "next", scan.next);
  }

  /** The whole entry at a position; an empty object if there is none. */
  Map<String, Object> entry(String position) throws IOException {
    Map<String, Object> found = new LinkedHashMap<>();
    source.readBackwards(
        position + "~",
        stored -> {
          LogEntry.parse(stored.position().equals(position) ? stored.line() : "")
              .ifPresent(
                  entry -> {
                    found.putAll(entry.toJson());
                    // As text, since the browser would round big numbers.
                    Map<String, String> arguments = new LinkedHashMap<>();
                    entry
                        .arguments()
                        .forEach((name, value) -> arguments.put(name, Json.text(value)));
                    found.put("arguments", arguments);
                  });
          return false;
        });
    return found;
  }

  private static final class Scan implements Predicate<LogSource.Stored> {
    final List<Object> calls = new ArrayList<>();
    @Nullable String newest;
    @Nullable String next;

    private final Map<String, String> query;
    private final String text;
    private int scanned;

    Scan(Map<String, String> query) {
      this.query = query;
      this.text = query.getOrDefault("text", "").toLowerCase(Locale.ROOT);
    }

    @Override
    public boolean test(LogSource.Stored stored) {
      if (stored.position().compareTo(query.getOrDefault("after", "")) <= 0) {
        return false;
      }
      LogEntry.parse(stored.line())
          .ifPresent(
              entry -> {
                newest = requireNonNullElse(newest, stored.position());
                if (matches(entry)) {
                  calls.add(summary(stored.position(), entry));
                }
              });
      next = calls.size() == PAGE || ++scanned == MOST_SCANNED ? stored.position() : null;
      return next == null;
    }

    private boolean matches(LogEntry entry) {
      return is("tool", entry.tool())
          && is("connection", entry.connection())
          && is("outcome", entry.outcome())
          && (text.isEmpty()
              || Stream.of(
                      Stream.of(entry.tool(), entry.client(), entry.connection()),
                      entry.arguments().values().stream().map(Json::text),
                      entry.statements().stream().map(LogEntry.Sent::text),
                      entry.reply().stream())
                  .flatMap(texts -> texts)
                  .anyMatch(each -> each.toLowerCase(Locale.ROOT).contains(text)));
    }

    private boolean is(String filter, String value) {
      return query.getOrDefault(filter, "").isEmpty() || value.equals(query.get(filter));
    }
  }

  private static Object summary(String position, LogEntry entry) {
    String gist =
        entry.arguments().entrySet().stream()
            .filter(
                argument ->
                    !argument.getKey().equals("connection")
                        && !argument.getKey().equals("database"))
            .map(argument -> Texts.shorten(Json.text(argument.getValue()), 4 * GIST_LENGTH))
            .collect(joining("  "));
    Map<String, Object> summary = entry.toJson();
    summary.keySet().retainAll(Set.of("time", "tool", "connection", "outcome", "ms"));
    summary.put("position", position);
    summary.put("gist", Texts.brief(gist, GIST_LENGTH));
    return summary;
  }
}
