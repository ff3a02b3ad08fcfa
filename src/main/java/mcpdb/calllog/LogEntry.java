package mcpdb.calllog;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import mcpdb.domain.text.Texts;
import mcpdb.json.Json;
import org.jspecify.annotations.Nullable;

/**
 * One call, already redacted. {@code docs/call-log.md} describes its stored form.
 *
 * @param outcome ok, refused or error
 */
public record LogEntry(
    Instant time,
    String client,
    String tool,
    String connection,
    Map<String, Object> arguments,
    List<Sent> statements,
    BigDecimal millis,
    String outcome,
    List<String> reply) {
  private static final int VERSION = 1;

  /** A statement, command or request that was really sent. */
  public record Sent(String text, BigDecimal millis) {}

  /** Empty for a torn line, and for one of a later version. */
  public static Optional<LogEntry> parse(String line) {
    try {
      Map<String, Object> stored = Json.map(Json.parse(line));
      if (!Integer.valueOf(VERSION).equals(stored.get("v"))) {
        return Optional.empty();
      }
      return Optional.of(
          new LogEntry(
              Instant.parse(Json.text(stored.get("time"))),
              Json.text(stored.get("client")),
              Json.text(stored.get("tool")),
              Json.text(stored.get("connection")),
              Json.map(stored.get("arguments")),
              Json.list(stored.get("statements")).stream()
                  .map(sent -> new Sent(Json.text(Json.at(sent, "text")), millis(sent)))
                  .toList(),
              millis(stored),
              Json.text(stored.get("outcome")),
              Json.list(stored.get("reply")).stream().map(Json::text).toList()));
    } catch (Json.MalformedException | DateTimeException | NumberFormatException e) {
      return Optional.empty();
    }
  }

  private static BigDecimal millis(@Nullable Object owner) {
    return new BigDecimal(Json.text(Json.at(owner, "ms")));
  }

  public Map<String, Object> toJson() {
    return Json.object(
        "v",
        VERSION,
        "time",
        time.toString(),
        "client",
        client,
        "tool",
        tool,
        "connection",
        connection,
        "arguments",
        arguments,
        "statements",
        statements.stream()
            .map(sent -> Json.object("text", sent.text(), "ms", sent.millis()))
            .toList(),
        "ms",
        millis,
        "outcome",
        outcome,
        "reply",
        reply);
  }

  /**
   * For people. All that came from outside is indented and free of control characters, so it can
   * pose neither as an entry nor as a terminal command.
   */
  String pretty() {
    StringBuilder text =
        new StringBuilder(
            time
                + " "
                + outcome.toUpperCase(Locale.ROOT)
                + " "
                + Texts.brief(tool + " " + connection + " " + millis + " ms, from " + client, 300));
    text.append(indented("arguments: " + Json.write(arguments)));
    statements.forEach(
        sent -> text.append(indented("sent (" + sent.millis() + " ms): " + sent.text())));
    reply.forEach(block -> text.append(indented("reply: " + block)));
    return text.toString().replaceAll("[\\p{Cc}&&[^\n\t]]", "\uFFFD");
  }

  private static String indented(String text) {
    return "\n  " + text.lines().collect(joining("\n    "));
  }
}
