package mcpdb.viewer;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import java.io.IOException;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;
import mcpdb.json.Json;

/**
 * A search for a text, in any letter case, among the values of some of an entry's members.
 *
 * @param text in lower case
 * @param probes a line that holds the text holds one of these, once both are {@link #folded}
 * @param spelling the text's bytes, if they can be nothing else in a line; else empty
 */
record TextSearch(String text, Set<String> members, List<String> probes, String spelling) {

  /** A refused statement was never sent, so the arguments count as statements too. */
  private static final Set<String> STATEMENTS = Set.of("arguments", "statements");

  static TextSearch of(String typed, String scope) {
    String text = typed.toLowerCase(Locale.ROOT);
    return new TextSearch(
        text,
        switch (scope) {
          case "statements" -> STATEMENTS;
          case "arguments" -> Set.of("arguments");
          case "replies" -> Set.of("reply");
          default -> Set.of("client", "tool", "connection", "arguments", "statements", "reply");
        },
        probes(text),
        text.matches("[\\p{L}\\d][^\"\\\\\\p{Cntrl}]*")
            ? new String(text.getBytes(UTF_8), ISO_8859_1)
            : "");
  }

  /**
   * The longest run that JSON can spell in only one way; failing that, the first character in each
   * spelling.
   */
  private static List<String> probes(String text) {
    String run =
        Stream.of(text.split("[^ -~]|[\"\\\\/]", -1))
            .max(Comparator.comparingInt(String::length))
            .orElse("");
    OptionalInt other = text.codePoints().filter(c -> c > '~').findFirst();
    if (run.length() > 2 || other.isEmpty()) {
      return List.of(run);
    }
    return Stream.of(
            Character.toString(other.getAsInt()),
            Character.toString(Character.toUpperCase(other.getAsInt())),
            "\\u")
        .map(each -> each.getBytes(UTF_8))
        .map(bytes -> folded(bytes, 0, bytes.length))
        .distinct()
        .toList();
  }

  private static String folded(byte[] bytes, int offset, int length) {
    return new String(bytes, offset, length, ISO_8859_1).toLowerCase(Locale.ROOT);
  }

  boolean isEmpty() {
    return text.isEmpty();
  }

  /**
   * Most lines are decided by their bytes, and only the others are parsed. See {@link
   * CallSummary#replyStart}.
   */
  boolean matches(byte[] bytes, int offset, int length, int replyStart) throws IOException {
    if (replyStart > 0 && members.contains("reply")) {
      String raw = new String(bytes, offset + replyStart, length - replyStart, ISO_8859_1);
      String reply = raw.toLowerCase(Locale.ROOT);
      // The text is there for sure, unless its first letter belongs to an escape.
      int at = spelling.isEmpty() ? -1 : (spelling.equals(text) ? reply : raw).indexOf(spelling);
      if (at > 0 && raw.charAt(at - 1) != '\\') {
        return true;
      }
      if (mayHold(reply)) {
        return parsedHolds(bytes, offset, length);
      }
    }
    return mayHold(folded(bytes, offset, replyStart > 0 ? replyStart : length))
        && parsedHolds(bytes, offset, length);
  }

  private boolean mayHold(String folded) {
    for (String probe : probes) {
      if (folded.contains(probe)) {
        return true;
      }
    }
    return false;
  }

  private boolean parsedHolds(byte[] bytes, int offset, int length) throws IOException {
    try (JsonParser parser = Json.FACTORY.createParser(bytes, offset, length)) {
      parser.nextToken();
      for (String member = parser.nextFieldName();
          member != null;
          member = parser.nextFieldName()) {
        parser.nextToken();
        if (!members.contains(member)) {
          parser.skipChildren();
        } else if (holdsText(parser, member)) {
          return true;
        }
      }
      return false;
    } catch (JsonProcessingException e) {
      return false;
    }
  }

  /** Arguments are searched as the page shows them, so that the fields of a filter count. */
  private boolean holdsText(JsonParser parser, String member) throws IOException {
    Object value = Json.read(parser);
    Collection<?> values =
        member.equals("arguments")
            ? Json.map(value).values()
            : value instanceof List<?> list ? list : Collections.singleton(value);
    for (Object each : values) {
      boolean sent = member.equals("statements");
      String lower = Json.text(sent ? Json.at(each, "text") : each).toLowerCase(Locale.ROOT);
      if ((sent && members.equals(STATEMENTS))
          ? SentNames.reads(lower, text)
          : lower.contains(text)) {
        return true;
      }
    }
    return false;
  }
}
