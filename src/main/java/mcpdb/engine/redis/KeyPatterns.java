package mcpdb.engine.redis;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mcpdb.validation.keyvalue.BinaryText;

/**
 * Names groups of keys, as {@code user:*:cart}, and finds the keys behind such a name. In a name,
 * only {@code *} is special.
 */
final class KeyPatterns {
  /**
   * More rare words than this in one position are values, such as user names, and not structure.
   */
  private static final int MOST_WORDS = 12;

  private static final int MOST_FIRST_WORDS = 100;
  private static final int RARE = 10;
  private static final int MOST_SEGMENTS = 12;

  /**
   * Words and their separators before a part that holds a digit or @, as in {@code session_8f3a};
   * or letters before a number.
   */
  private static final Pattern WORDS_THEN_ID =
      Pattern.compile(
          "(?![0-9a-fA-F-]{8,}$)(?:((?:[{\\p{L}]{1,40}+[-_./|#]){1,8}+)(?=.*\\d)[^@]*|(\\p{L}{1,40}+)\\d++)");

  private static final Pattern ID = Pattern.compile("[\\d@]|.{60}");

  private record Split(String key, List<String> segments) {}

  private KeyPatterns() {}

  /**
   * The keys by group, in the order of names. A key that is like no other stands under its own
   * name.
   */
  static Map<String, List<String>> group(List<String> keys) {
    Map<String, List<String>> groups = new TreeMap<>();
    group(keys.stream().map(key -> new Split(key, segments(key))).toList(), 0, "", groups);
    return groups;
  }

  private static void group(
      List<Split> keys, int depth, String prefix, Map<String, List<String>> groups) {
    Map<String, List<Split>> byShape = new HashMap<>();
    keys.forEach(
        key ->
            byShape
                .computeIfAbsent(
                    depth == MOST_SEGMENTS - 1 ? "*" : shape(key.segments().get(depth)),
                    shape -> new ArrayList<>())
                .add(key));
    List<String> rare =
        byShape.entrySet().stream()
            .filter(entry -> entry.getValue().size() <= RARE && !entry.getKey().equals("*"))
            .map(Map.Entry::getKey)
            .toList();
    if (rare.size() > (depth == 0 ? MOST_FIRST_WORDS : MOST_WORDS)) {
      List<Split> folded = byShape.computeIfAbsent("*", shape -> new ArrayList<>());
      rare.forEach(shape -> folded.addAll(requireNonNull(byShape.remove(shape))));
    }
    byShape.forEach(
        (shape, members) -> {
          String first = members.get(0).segments().get(depth);
          // What never varies is a word, though it hold a digit: v2, oauth2.
          boolean constant =
              isPlain(first)
                  && members.stream().allMatch(key -> key.segments().get(depth).equals(first));
          String name = prefix + (constant ? first : shape);
          List<String> ending =
              members.stream()
                  .filter(key -> key.segments().size() == depth + 1)
                  .map(Split::key)
                  .toList();
          if (!ending.isEmpty()) {
            groups
                .computeIfAbsent(
                    ending.size() == 1 ? BinaryText.name(ending.get(0)) : name,
                    unused -> new ArrayList<>())
                .addAll(ending);
          }
          if (ending.size() < members.size()) {
            group(
                members.stream().filter(key -> key.segments().size() > depth + 1).toList(),
                depth + 1,
                name + ":",
                groups);
          }
        });
  }

  /**
   * Between colons. A binary segment may hold the byte of a colon by chance, so it runs to the end
   * of the key.
   */
  private static List<String> segments(String key) {
    if (!BinaryText.isBinary(key)) {
      return List.of(key.split(":", MOST_SEGMENTS));
    }
    List<String> segments = new ArrayList<>();
    for (String raw : new String(BinaryText.bytes(key), ISO_8859_1).split(":", MOST_SEGMENTS)) {
      String segment = BinaryText.of(raw.getBytes(ISO_8859_1));
      segments.add(segment);
      if (BinaryText.isBinary(segment)) {
        break;
      }
    }
    return segments;
  }

  private static boolean isPlain(String segment) {
    return segment.isEmpty()
        || (!BinaryText.isBinary(segment)
            && !segment.contains("*")
            && BinaryText.name(segment).equals(segment));
  }

  private static String shape(String segment) {
    if (!isPlain(segment)) {
      return "*";
    }
    if (!ID.matcher(segment).find()) {
      return segment;
    }
    Matcher parts = WORDS_THEN_ID.matcher(segment);
    return parts.matches() ? requireNonNullElse(parts.group(1), parts.group(2)) + "*" : "*";
  }

  /**
   * Whether a key that matches the group's glob has as many segments as its name: {@code user:*} is
   * not {@code user:*:cart}.
   */
  static boolean hasDepthOf(String group, String key) {
    return segments(key).size() == segments(group).size();
  }

  /** The server's glob for a group's name. */
  static String glob(String group) {
    return group.replaceAll("[?\\[\\]\\\\]", "\\\\$0");
  }

  /**
   * The server's glob for a user's pattern, in which {@code ?} is special too, and letter case does
   * not count.
   */
  static String globOfAnyCase(String pattern) {
    return Pattern.compile("[a-zA-Z]")
        .matcher(pattern.replaceAll("[\\[\\]\\\\]", "\\\\$0"))
        .replaceAll(
            letter ->
                "["
                    + letter.group().toLowerCase(Locale.ROOT)
                    + letter.group().toUpperCase(Locale.ROOT)
                    + "]");
  }
}
