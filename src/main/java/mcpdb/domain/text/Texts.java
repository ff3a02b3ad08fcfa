package mcpdb.domain.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.StringTokenizer;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/** Short wordings that replies share. */
public final class Texts {
  private static final String[] BYTE_UNITS = {"B", "KB", "MB", "GB", "TB", "PB"};

  private Texts() {}

  /** The names in a long list, which stand apart by white space. */
  public static String[] words(String list) {
    // A pattern would be slow while the JVM is cold.
    List<String> words = new ArrayList<>();
    for (StringTokenizer each = new StringTokenizer(list); each.hasMoreTokens(); ) {
      words.add(each.nextToken());
    }
    return words.toArray(new String[0]);
  }

  /** As in "1 row" and "2 rows". */
  public static String count(long number, String noun) {
    return number
        + " "
        + noun
        + (number == 1 ? "" : noun.endsWith("x") || noun.endsWith("ch") ? "es" : "s");
  }

  /** As in "a, b and 7 more". */
  public static String some(Collection<String> items, int most) {
    return items.stream().limit(most).collect(joining(", "))
        + (items.size() > most ? " and " + (items.size() - most) + " more" : "");
  }

  /** The first lines, and then one that {@code rest} words from the number of the others. */
  public static List<String> some(List<String> lines, int most, IntFunction<String> rest) {
    return lines.size() <= most
        ? lines
        : Stream.concat(lines.stream().limit(most), Stream.of(rest.apply(lines.size() - most)))
            .toList();
  }

  /** The text after its lead, and nothing if the text is empty. */
  public static String part(String lead, String text) {
    return text.isEmpty() ? "" : lead + text;
  }

  /** The start of the text, and a mark of how much is left out. */
  public static String shorten(String text, int most) {
    if (text.length() <= most) {
      return text;
    }
    int end = boundary(text, most);
    return text.substring(0, end) + cutMark(text.codePointCount(end, text.length()));
  }

  /** On one line, and shortened. */
  public static String brief(String text, int most) {
    return shorten(text.strip().replaceAll("\\s+", " "), most);
  }

  public static String cutMark(long characters) {
    return "…[+" + characters + " chars]";
  }

  /** The position, or the one before it if it would split a character. */
  public static int boundary(String text, int position) {
    return position > 0 && Character.isHighSurrogate(text.charAt(position - 1))
        ? position - 1
        : position;
  }

  public static String bytes(double bytes) {
    int unit = 0;
    double size = bytes;
    for (; size >= 1024 && unit < BYTE_UNITS.length - 1; unit++) {
      size /= 1024;
    }
    return number(size) + " " + BYTE_UNITS[unit];
  }

  public static String duration(double seconds) {
    if (seconds < 1) {
      return number(seconds * 1000) + " ms";
    }
    if (seconds < 120) {
      return number(seconds) + " s";
    }
    return seconds < 7200
        ? number(seconds / 60) + " min"
        : seconds < 172_800 ? number(seconds / 3600) + " h" : number(seconds / 86_400) + " days";
  }

  public static String percent(double share) {
    return number(share * 100) + "%";
  }

  /** The same for a count among all, but never rounded to all or none. */
  public static String share(long count, long all) {
    double share = all == 0 ? 0 : (double) count / (double) all;
    return share > 0.99 && share < 1
        ? BigDecimal.valueOf(100)
                .subtract(new BigDecimal(number(100 - 100 * share)))
                .toPlainString()
            + "%"
        : percent(share);
  }

  /** A constant's name in words, as in "idle in transaction". */
  public static String label(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }

  /** Whole from ten up, and with two digits below. */
  public static String number(double value) {
    return Math.abs(value) >= 10
        ? String.valueOf(Math.round(value))
        : new BigDecimal(value, new MathContext(2)).stripTrailingZeros().toPlainString();
  }

  public static int utf8Length(String text) {
    return text.getBytes(UTF_8).length;
  }
}
