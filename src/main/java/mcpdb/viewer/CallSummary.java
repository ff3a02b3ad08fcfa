package mcpdb.viewer;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.function.UnaryOperator;
import mcpdb.calllog.LogEntry;
import mcpdb.domain.text.Texts;
import org.jspecify.annotations.Nullable;

/**
 * What the figures, filters and sorts need of one entry, and where its line is.
 *
 * @param time in milliseconds since 1970
 * @param replyBytes the reply's size in UTF-8
 * @param replyStart where in the line the reply's strings start, if they end it and have only
 *     escapes of two characters; else 0
 */
record CallSummary(
    Place place,
    long time,
    String tool,
    String connection,
    String outcome,
    double millis,
    int replyBytes,
    int replyStart) {
  /** A line of a part. */
  record Place(String part, long offset, int length) {}

  private static final String START = "{\"v\":1,\"time\":\"";
  private static final String BEFORE_MILLIS = "],\"ms\":";
  private static final String BEFORE_REPLY = "\",\"reply\":[";

  /** The time is part of it, since a file that was deleted and begun again has the same places. */
  String id() {
    return place.part() + ":" + place.offset() + ":" + time;
  }

  /**
   * Empty for a line that is no entry.
   *
   * @param line its bytes, each as one character
   * @param shared gives equal names one instance
   */
  static Optional<CallSummary> of(Place place, String line, UnaryOperator<String> shared) {
    try {
      CallSummary skimmed = skim(place, line, shared);
      if (skimmed != null) {
        return Optional.of(skimmed);
      }
    } catch (IndexOutOfBoundsException | NumberFormatException | DateTimeException e) {
      // The parser has the last word.
    }
    return LogEntry.parse(decoded(line))
        .map(
            entry ->
                new CallSummary(
                    place,
                    entry.time().toEpochMilli(),
                    shared.apply(entry.tool()),
                    shared.apply(entry.connection()),
                    shared.apply(entry.outcome()),
                    entry.millis().doubleValue(),
                    entry.reply().stream().mapToInt(Texts::utf8Length).sum(),
                    0));
  }

  /**
   * Reads a line that is laid out exactly as the server writes it, several times faster than a
   * parser could; null for any other. Quotes inside JSON strings are escaped, so only the arguments
   * could imitate the names that are looked for, and then more than the reply would follow.
   */
  private static @Nullable CallSummary skim(
      Place place, String line, UnaryOperator<String> shared) {
    int tool = line.indexOf("\",\"tool\":\"");
    int connection = line.indexOf("\",\"connection\":\"", tool);
    int arguments = line.indexOf("\",\"arguments\":{", connection);
    int reply = line.indexOf(BEFORE_REPLY, arguments);
    int millis = line.lastIndexOf(BEFORE_MILLIS, reply);
    int outcome = line.indexOf(",\"outcome\":\"", millis);

    int escape = line.indexOf('\\');
    if (!line.startsWith(START)
        || tool < 0
        || connection < 0
        || arguments < 0
        || millis < 0
        || outcome < 0
        || reply < 0
        || (escape >= 0 && escape < arguments)
        || !line.endsWith("]}")) {
      return null;
    }
    int replyBytes = replyBytes(line, reply + BEFORE_REPLY.length());
    return replyBytes < 0
        ? null
        : new CallSummary(
            place,
            time(line.substring(START.length(), line.indexOf('"', START.length()))),
            shared.apply(decoded(line.substring(tool + 10, connection))),
            shared.apply(decoded(line.substring(connection + 16, arguments))),
            shared.apply(line.substring(outcome + 12, reply)),
            Double.parseDouble(line.substring(millis + BEFORE_MILLIS.length(), outcome)),
            replyBytes,
            reply + BEFORE_REPLY.length());
  }

  /**
   * Negative unless the rest of the line is whole strings, in which each escape stands for one
   * byte.
   */
  private static int replyBytes(String line, int from) {
    int bytes = 0;
    int escape = line.indexOf('\\', from);
    int at = from;
    while (line.charAt(at) == '"') {
      int start = at + 1;
      int end = line.indexOf('"', start);
      for (; escape >= 0 && escape < end; escape = line.indexOf('\\', escape + 2)) {
        if (line.charAt(escape + 1) == 'u') {
          return -1;
        }
        bytes--;
        end = end == escape + 1 ? line.indexOf('"', end + 1) : end;
      }
      if (end < 0) {
        return -1;
      }
      bytes += end - start;
      at = end + (line.charAt(end + 1) == ',' ? 2 : 1);
    }
    return at == line.length() - 2 ? bytes : -1;
  }

  /** {@link Instant#parse} alone would take as long as all the rest. */
  private static long time(String text) {
    if (text.length() != 24 || text.charAt(23) != 'Z') {
      return Instant.parse(text).toEpochMilli();
    }
    return LocalDateTime.of(
                    number(text, 0, 4),
                    number(text, 5, 7),
                    number(text, 8, 10),
                    number(text, 11, 13),
                    number(text, 14, 16),
                    number(text, 17, 19))
                .toEpochSecond(ZoneOffset.UTC)
            * 1000
        + number(text, 20, 23);
  }

  private static int number(String text, int from, int to) {
    return Integer.parseInt(text, from, to, 10);
  }

  private static String decoded(String bytes) {
    for (int i = 0; i < bytes.length(); i++) {
      if (bytes.charAt(i) > 127) {
        return new String(bytes.getBytes(ISO_8859_1), UTF_8);
      }
    }
    return bytes;
  }
}
