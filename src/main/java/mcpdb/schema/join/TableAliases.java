package mcpdb.schema.join;

import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.text.Words;

/**
 * The names by which one schema's columns may call its tables, given the prefixes and suffixes that
 * it uses.
 */
final class TableAliases {
  /**
   * A name that fits more tables than this says nothing, unless the referring table shares its
   * prefix.
   */
  private static final int MOST_NAMESAKES = 40;

  private static final int LONGEST_TAG = 4;

  /** A table that a name may mean, and how far that is from certain. */
  record Match(Table table, double doubt) {}

  private record Alias(Table table, int start, int end) {}

  private final Names names;
  private final Map<List<String>, List<String>> spellings = new HashMap<>();
  private final int size;
  private final Map<String, Integer> prefixes = new HashMap<>();
  private final Map<String, Integer> suffixes = new HashMap<>();
  private final Set<String> whole = new HashSet<>();
  private final Map<String, List<Alias>> aliases = new HashMap<>();

  TableAliases(List<Table> tables, Names names) {
    this.names = names;
    this.size = tables.size();
    for (Table table : tables) {
      List<String> words = names.of(table);
      for (int end = 1; end < Math.min(words.size(), 4); end++) {
        prefixes.merge(key(words, end), 1, Integer::sum);
      }
      if (words.size() > 1) {
        suffixes.merge(Names.last(words), 1, Integer::sum);
      }
      whole.add(key(words, words.size()));
    }
    // A name that ends in another table's is that of a bridge, which goes by neither half.
    Set<String> lastWords =
        tables.stream()
            .map(this::core)
            .filter(core -> core.size() == 1)
            .map(Names::last)
            .collect(toSet());
    for (Table table : tables) {
      List<String> words = names.of(table);
      for (int start = 0; start < words.size(); start++) {
        register(table, start, words.size());
        if (start < words.size() - 1
            && !whole.contains(key(words, words.size() - 1))
            && !lastWords.contains(Words.stem(Names.last(words)))) {
          register(table, start, words.size() - 1);
        }
      }
    }
  }

  private static String key(List<String> words, int end) {
    return String.join("", Names.stems(words.subList(0, end)));
  }

  private void register(Table table, int start, int end) {
    Alias alias = new Alias(table, start, end);
    Names.spellings(names.of(table).subList(start, end))
        .forEach(
            spelling -> aliases.computeIfAbsent(spelling, same -> new ArrayList<>(1)).add(alias));
  }

  /** The stems of a table's name, without the application's or module's prefix or suffix. */
  List<String> core(Table table) {
    List<String> words = names.of(table);
    int start = 0;
    while (start < words.size() - 1 && isTag(words, start)) {
      start++;
    }
    int shared = suffixes.getOrDefault(Names.last(words), 0);
    return Names.stems(
        words.subList(
            start,
            words.size() - (start < words.size() - 1 && shared > 2 && shared * 2 > size ? 1 : 0)));
  }

  /** A word that most tables start with, or a short one that several do and that names no table. */
  private boolean isTag(List<String> words, int at) {
    String prefix = key(words, at + 1);
    int shared = prefixes.getOrDefault(prefix, 0);
    return !whole.contains(prefix)
        && ((shared > 1 && shared * 2 > size)
            || (at == 0 && words.get(0).length() <= (shared > 2 ? LONGEST_TAG : 1)));
  }

  /** How many tables are named after this one, as its details. */
  int followers(Table table) {
    return prefixes.getOrDefault(key(names.of(table), names.of(table).size()), 0);
  }

  /** The tables that these words may name in a column of {@code from}. */
  List<Match> find(List<String> subject, Table from) {
    if (subject.isEmpty() || Character.isDigit(subject.get(0).charAt(0))) {
      return List.of();
    }
    List<String> context = names.of(from);
    List<Match> matches = new ArrayList<>();
    for (String spelling : spellings.computeIfAbsent(subject, Names::spellings)) {
      List<Alias> found = aliases.getOrDefault(spelling, List.of());
      for (int shared = 1; found.size() > MOST_NAMESAKES && shared <= context.size(); shared++) {
        found = aliases.getOrDefault(key(context, shared) + spelling, found);
      }
      if (found.size() <= MOST_NAMESAKES) {
        found.forEach(
            alias -> matches.add(new Match(alias.table(), doubt(alias, Names.stems(context)))));
      }
    }
    return matches;
  }

  /**
   * Each word that the alias leaves out costs, unless it is a mere prefix or goes without saying in
   * the referring table.
   */
  private double doubt(Alias alias, List<String> context) {
    List<String> words = names.of(alias.table());
    double doubt = 0;
    for (int at = 0; at < alias.start(); at++) {
      String prefix = key(words, at + 1);
      doubt +=
          context.contains(Words.stem(words.get(at)))
              ? 0.01
              : isTag(words, at)
                  ? 0.06
                  : whole.contains(prefix)
                      ? 0.45
                      : prefixes.getOrDefault(prefix, 0) > 2 ? 0.15 : 0.3;
    }
    if (doubt > 0.05 && Vocabulary.ANYTHING.contains(Words.stem(words.get(alias.start())))) {
      doubt += 0.3;
    }
    if (alias.end() < words.size()) {
      int shared = suffixes.getOrDefault(Names.last(words), 0);
      doubt += shared * 2 > size ? 0.01 : (shared > 2 ? 0.25 : 0.4) + (doubt > 0.2 ? 0.3 : 0);
    }
    return doubt
        - Math.min(0.2, 0.04 * Math.log1p(followers(alias.table()))) * Math.min(1, doubt * 5);
  }

  boolean knows(String spelling) {
    return aliases.containsKey(spelling);
  }
}
