package mcpdb.schema.join;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import mcpdb.domain.catalog.Column;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.text.Words;

/**
 * How one schema names its references: the words that mark one, as {@code id} and {@code fk} do,
 * and whether it needs any.
 */
final class Convention {
  private static final int FEWEST_EXAMPLES = 3;
  private static final String BARE = "";

  /**
   * A column's name, taken apart.
   *
   * @param subject its words without the marker and without the prefix of its table's columns
   * @param marker empty if it has none
   * @param head how many words of the subject stand before the marker
   */
  record Reading(List<String> subject, String marker, int head) {
    /** The subject without the {@link Convention#prefix} of its table's columns. */
    List<String> after(String prefix) {
      return subject.size() > 1 && subject.get(0).equals(prefix)
          ? subject.subList(1, subject.size())
          : subject;
    }

    /** The same for names that mean the same; it ends in a space if the name has a marker. */
    String spelling() {
      return Names.spellings(subject).get(0) + (marker.isEmpty() ? "" : " ");
    }
  }

  private final Names names;
  private final Map<String, Reading> readings = new HashMap<>();
  private final Map<TableName, String> prefixes = new HashMap<>();
  private final Set<String> markers = new HashSet<>(Set.of("id", "uuid", "guid", "fk", "pk"));
  private final boolean namesBarely;

  Convention(List<Table> tables, TableAliases aliases, Names names, Runnable checkActive) {
    this.names = names;
    // A word marks references if, beside a table's name, it mostly stands on indexed columns.
    Map<String, int[]> seen = new HashMap<>();
    Map<String, Integer> inKeys = new HashMap<>();
    for (Table table : tables) {
      checkActive.run();
      List<String> key = Keys.primary(table, names);
      if (key.size() == 1) {
        List<String> words = names.of(key.get(0));
        List<String> own = names.stems(table);
        words.stream()
            .filter(word -> !own.contains(Words.stem(word)))
            .filter(word -> aliases.find(List.of(word), table).isEmpty())
            .reduce((a, b) -> b)
            .ifPresent(word -> inKeys.merge(word, 1, Integer::sum));
      }
      for (Column column : table.columns()) {
        List<String> words = names.of(column.name());
        int n = words.size();
        if (n > 0 && KeyType.of(column) != KeyType.NONE && !words.contains("id")) {
          Map<String, List<String>> splits = new HashMap<>(Map.of(BARE, words));
          if (n > 1) {
            splits.put(words.get(0), words.subList(1, n));
            splits.put(words.get(n - 1), words.subList(0, n - 1));
          }
          splits.forEach(
              (marker, subject) -> {
                if (aliases.find(subject, table).stream()
                    .anyMatch(match -> match.doubt() < 0.2 && fits(column, match.table()))) {
                  int[] counts = seen.computeIfAbsent(marker, word -> new int[2]);
                  counts[0]++;
                  counts[1] += Keys.isIndexed(table, column.name()) ? 1 : 0;
                }
              });
        }
      }
    }
    seen.forEach(
        (marker, counts) -> {
          boolean keyWord = inKeys.containsKey(marker);
          if ((counts[0] >= FEWEST_EXAMPLES
                  && counts[1] * 5 >= counts[0] * 2
                  && (keyWord || marker.length() <= 3))
              || (keyWord && inKeys.getOrDefault(marker, 0) * 4 > tables.size())) {
            markers.add(marker);
          }
        });
    namesBarely = markers.remove(BARE);
  }

  private boolean fits(Column column, Table target) {
    return Keys.single(target).anyMatch(key -> KeyType.of(column).canReferTo(KeyType.of(key)));
  }

  /** Whether references commonly have no marker here, as in {@code orders.customer}. */
  boolean namesBarely() {
    return namesBarely;
  }

  boolean isMarker(String word) {
    return markers.contains(word);
  }

  /**
   * The word that most of a table's columns start with, as {@code rev} in {@code rev_id} and {@code
   * rev_page}; or empty.
   */
  String prefix(Table table) {
    return prefixes.computeIfAbsent(table.name(), name -> commonStart(table));
  }

  private String commonStart(Table table) {
    return table.columns().stream()
        .map(column -> names.of(column.name()))
        .filter(words -> words.size() > 1 && !isMarker(words.get(0)))
        .collect(groupingBy(words -> words.get(0), counting()))
        .entrySet()
        .stream()
        .filter(entry -> entry.getValue() > 1 && entry.getValue() * 2 > table.columns().size())
        .map(Map.Entry::getKey)
        .findFirst()
        .orElse("");
  }

  Reading read(String column) {
    return readings.computeIfAbsent(column, this::takeApart);
  }

  private Reading takeApart(String column) {
    List<String> words = names.of(column);
    for (int at = words.size() - 1; at >= 0; at--) {
      if (isMarker(words.get(at))) {
        return new Reading(
            words.stream().filter(word -> !isMarker(word)).toList(),
            words.get(at),
            (int) words.subList(0, at).stream().filter(word -> !isMarker(word)).count());
      }
    }
    String last = Names.last(words);
    for (String marker :
        markers.stream()
            .sorted(
                comparing((String each) -> -each.length()).thenComparing(Comparator.naturalOrder()))
            .toList()) {
      if (!marker.endsWith("k") && last.endsWith(marker) && last.length() > marker.length()) {
        List<String> subject =
            names.apart(
                Stream.concat(
                        words.subList(0, words.size() - 1).stream(),
                        Stream.of(last.substring(0, last.length() - marker.length())))
                    .toList());
        return new Reading(subject, marker, subject.size());
      }
    }
    return words.size() == 1 && last.startsWith("id") && last.length() > 4
        ? new Reading(List.of(last.substring(2)), "id", 0)
        : new Reading(names.apart(words), BARE, Integer.MAX_VALUE);
  }
}
