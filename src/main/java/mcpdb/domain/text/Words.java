package mcpdb.domain.text;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Splits names and phrases into comparable words. */
public final class Words {
  private Words() {}

  /**
   * The words in lower case, split at punctuation, at camelCase humps, and where the script
   * changes.
   */
  public static List<String> of(String text) {
    List<String> words = new ArrayList<>();
    int start = 0;
    for (int i = 0; i <= text.length(); i++) {
      boolean separator = i == text.length() || !isWordPart(text.charAt(i));
      if (separator || (i > start && startsWord(text, i))) {
        if (i > start) {
          words.add(text.substring(start, i).toLowerCase(Locale.ROOT));
        }
        start = separator ? i + 1 : i;
      }
    }
    return words;
  }

  /** Finds a name where it is no part of a longer one, in any letter case. */
  public static Pattern whole(String name) {
    return Pattern.compile("(?iu)(?<!\\w)" + Pattern.quote(name) + "(?!\\w)");
  }

  private static boolean isWordPart(char c) {
    return Character.isLetterOrDigit(c)
        || Character.isSurrogate(c)
        || Character.getType(c) == Character.NON_SPACING_MARK
        || Character.getType(c) == Character.COMBINING_SPACING_MARK;
  }

  private static boolean startsWord(String text, int i) {
    char before = text.charAt(i - 1);
    char c = text.charAt(i);
    if (isUnspaced(before) != isUnspaced(c)) {
      return true;
    }
    return Character.isUpperCase(c)
        && (!Character.isUpperCase(before)
            || (i + 1 < text.length() && Character.isLowerCase(text.charAt(i + 1))));
  }

  /**
   * Whether the character's script is written without spaces between words: Thai, Chinese,
   * Japanese, and Korean with its particles.
   */
  public static boolean isUnspaced(char c) {
    return (c >= 0x0E00 && c <= 0x0EFF)
        || (c >= 0x3040 && c <= 0x9FFF)
        || (c >= 0xAC00 && c <= 0xD7AF);
  }

  /** The same for the singular and plural of a regular English noun, and the start of both. */
  public static String stem(String word) {
    String stem = word;
    if (stem.length() > 3 && stem.endsWith("s") && !stem.endsWith("ss") && !stem.endsWith("us")) {
      stem = stem.substring(0, stem.length() - 1);
    }
    if (stem.length() > 4 && stem.endsWith("ie")) {
      return stem.substring(0, stem.length() - 2);
    }
    return stem.length() > 3 && (stem.endsWith("e") || stem.endsWith("y"))
        ? stem.substring(0, stem.length() - 1)
        : stem;
  }

  public static List<String> stems(String text) {
    return of(text).stream().map(Words::stem).toList();
  }
}
