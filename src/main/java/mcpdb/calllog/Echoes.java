package mcpdb.calllog;

import java.util.BitSet;
import java.util.Comparator;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import mcpdb.domain.target.Secrets;

/**
 * The secrets that were found in one entry, to be masked where its other parts repeat them. Whoever
 * writes a statement chooses these, so they must not be able to hide its keywords and names.
 */
final class Echoes {
  /** Each costs a pass over the entry. */
  private static final int MOST = 300;

  private static final Pattern ORDINARY = Pattern.compile("(?s).{0,5}|[\\p{L}_]++|\\d++");

  /**
   * @param ordinary whether it could as well be a word, a name or a number of the data
   */
  private record Echo(String lower, boolean ordinary, Pattern pattern) {}

  private final Set<Echo> echoes = new TreeSet<>(Comparator.comparing(Echo::lower));

  /** A secret of the arguments or statements. It may be a LIKE pattern or an array. */
  void asked(String secret) {
    add(secret.replaceAll("^%|%$", ""));
    if (secret.startsWith("{") && secret.endsWith("}")) {
      Stream.of(secret.substring(1, secret.length() - 1).split(",", -1)).forEach(this::add);
    }
  }

  /** A stored password such as {@code postgres} says nothing of that word in the other rows. */
  void answered(String secret) {
    if (!ORDINARY.matcher(secret).matches()) {
      add(secret);
    }
  }

  private void add(String secret) {
    if (echoes.size() < MOST && !secret.isBlank() && !secret.contains(Secrets.MASK)) {
      boolean ordinary = ORDINARY.matcher(secret).matches();
      Secrets.spellings(secret).stream()
          .distinct()
          .forEach(
              spelling ->
                  echoes.add(
                      new Echo(
                          spelling.toLowerCase(Locale.ROOT),
                          ordinary,
                          Pattern.compile(
                              spelling,
                              Pattern.LITERAL | Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE))));
    }
  }

  boolean isEmpty() {
    return echoes.isEmpty();
  }

  /** Only a whole literal, and none that could be a name or a statement. */
  String inRequest(String text) {
    return mask(
        text,
        (echo, match) ->
            !echo.ordinary()
                && !echo.lower().contains(" ")
                && isQuoted(text, match.start(), match.end()));
  }

  /** An error may repeat a word without quotes. */
  String inReply(String text, boolean error) {
    return mask(
        text,
        (echo, match) ->
            !echo.ordinary()
                || isQuoted(text, match.start(), match.end())
                || (error
                    ? !isWordAt(text, match.start() - 1) && !isWordAt(text, match.end())
                    : text.length() > 3 && match.group().equals(text)));
  }

  /** All places are judged on the text as it was given. */
  private String mask(String text, BiPredicate<Echo, MatchResult> counts) {
    String lower = text.toLowerCase(Locale.ROOT);
    BitSet secret = new BitSet();
    for (Echo echo : echoes) {
      if (lower.contains(echo.lower())) {
        echo.pattern()
            .matcher(text)
            .results()
            .filter(match -> counts.test(echo, match))
            .forEach(match -> secret.set(match.start(), match.end()));
      }
    }
    StringBuilder masked = new StringBuilder();
    int copied = 0;
    for (int start; (start = secret.nextSetBit(copied)) >= 0; copied = secret.nextClearBit(start)) {
      masked.append(text, copied, start).append(Secrets.MASK);
    }
    return masked.append(text, copied, text.length()).toString();
  }

  /** The name of a JSON member is no value. */
  private static boolean isQuoted(String text, int start, int end) {
    return (text.startsWith("'", start - 1) && text.startsWith("'", end))
        || (text.startsWith("\"", start - 1)
            && text.startsWith("\"", end)
            && !text.startsWith("\":", end));
  }

  private static boolean isWordAt(String text, int at) {
    return at >= 0 && at < text.length() && Character.isLetterOrDigit(text.charAt(at));
  }
}
