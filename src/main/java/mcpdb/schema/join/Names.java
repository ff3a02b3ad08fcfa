package mcpdb.schema.join;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import mcpdb.domain.catalog.Column;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.text.Words;

/** Names as comparable words. A large schema repeats its names, so each is split once. */
final class Names {
  private static final Map<String, String> SINGULARS =
      Map.of(
          "people",
          "person",
          "children",
          "child",
          "statuses",
          "status",
          "indices",
          "index",
          "datum",
          "data");
  private static final int SHORTEST_PART = 4;
  private static final int SHORTEST_HEAD = 3;
  private static final Pattern VOWELS = Pattern.compile("[aeiou]");
  private static final int SAME_ROOT = 7;
  private final Map<String, List<String>> words = new HashMap<>();
  private final Map<String, List<String>> tableWords = new HashMap<>();
  private final Map<String, List<String>> tableStems = new HashMap<>();

  /**
   * The stems that name something here: those in tables' names, and those that stand before {@code
   * id}.
   */
  private final Set<String> nouns = new HashSet<>();

  Names(List<Table> tables) {
    for (Table table : tables) {
      nouns.addAll(stems(Words.of(table.name().name())));
      for (Column column : table.columns()) {
        List<String> parts = of(column.name());
        String last = last(parts);
        if (last.endsWith("id")) {
          nouns.add(
              Words.stem(
                  last.length() > 2 || parts.size() < 2
                      ? last.substring(0, last.length() - 2)
                      : parts.get(parts.size() - 2)));
        }
      }
    }
  }

  /** Splits a last word that ends in a known noun, as {@code changegroup} does. */
  List<String> apart(List<String> joined) {
    String last = last(joined);
    for (int at = SHORTEST_HEAD; at <= last.length() - SHORTEST_PART; at++) {
      if (nouns.contains(Words.stem(last.substring(at)))) {
        return Stream.concat(
                joined.stream().limit(joined.size() - 1L),
                Stream.of(last.substring(0, at), last.substring(at)))
            .toList();
      }
    }
    return joined;
  }

  /** Of a dotted field, the last part that says something: {@code author} in {@code author._id}. */
  List<String> of(String name) {
    return words.computeIfAbsent(name, Names::split);
  }

  private static List<String> split(String name) {
    List<String> found = Words.of(name.substring(name.lastIndexOf('.') + 1));
    if (found.equals(List.of("id")) && name.contains(".")) {
      found =
          Stream.concat(split(name.substring(0, name.lastIndexOf('.'))).stream(), found.stream())
              .toList();
    }
    return found.stream()
        .map(word -> word.equals("ids") ? "id" : SINGULARS.getOrDefault(word, word))
        .toList();
  }

  List<String> of(Table table) {
    return tableWords.computeIfAbsent(
        table.name().name(), name -> apart(split(name.replace('.', '_'))));
  }

  List<String> stems(Table table) {
    return tableStems.computeIfAbsent(table.name().name(), name -> stems(of(table)));
  }

  static List<String> stems(List<String> words) {
    return words.stream().map(Words::stem).toList();
  }

  /**
   * The same for {@code order_items}, {@code OrderItem} and {@code orderitem}, in at least one of
   * the two spellings.
   */
  static List<String> spellings(List<String> words) {
    String whole = Words.stem(String.join("", words));
    String each = String.join("", stems(words));
    return whole.equals(each) ? List.of(whole) : List.of(whole, each);
  }

  /** Whether two stems are equal, or one starts or ends the other and is too long for chance. */
  static boolean resembles(String a, String b) {
    String shorter = a.length() <= b.length() ? a : b;
    String longer = a.length() <= b.length() ? b : a;
    return a.equals(b)
        || a.regionMatches(0, b, 0, SAME_ROOT)
        || (shorter.length() >= SHORTEST_PART
            && (longer.startsWith(shorter) || longer.endsWith(shorter)))
        || (shorter.length() == SHORTEST_PART - 1 && longer.startsWith(shorter));
  }

  static String last(List<String> words) {
    return words.isEmpty() ? "" : words.get(words.size() - 1);
  }

  /** Whether a table is named after another and more, as {@code order_status} is. */
  boolean isDetail(Table table, Table of) {
    return of(table).size() > of(of).size()
        && stems(table).subList(0, of(of).size()).equals(stems(of));
  }

  /**
   * Whether two stems are equal but for dropped vowels or a spelling, as {@code usr} and {@code
   * user} or {@code projekt} and {@code project} are.
   */
  static boolean soundsLike(String a, String b) {
    String x = a.replace('k', 'c');
    String y = b.replace('k', 'c');
    return x.equals(y)
        || (x.length() >= SHORTEST_HEAD
            && x.charAt(0) == y.charAt(0)
            && x.substring(1).equals(VOWELS.matcher(y.substring(1)).replaceAll("")));
  }

  /**
   * Whether a stem is another cut short or with letters left out, as {@code dept} and {@code msg}
   * are.
   */
  static boolean abbreviates(String a, String b) {
    if (a.length() < SHORTEST_HEAD || a.length() >= b.length() || a.charAt(0) != b.charAt(0)) {
      return false;
    }
    int at = 0;
    for (int i = 1; i < a.length() && at >= 0; i++) {
      at = b.indexOf(a.charAt(i), at + 1);
    }
    return at >= 0
        && (a.regionMatches(0, b, 0, SHORTEST_HEAD) || !VOWELS.matcher(a.substring(1)).find());
  }
}
