package mcpdb.schema.join;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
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
  record Match(Table table, double doubt) {
    /** Whether the name leaves out no more than a prefix or what goes without saying. */
    boolean isSure() {
      return doubt < 0.15;
    }
  }

  /**
   * Some of a table's words, in their order or, as {@code local_data} for {@code data_local},
   * turned round.
   */
  private record Alias(Table table, int start, int end, boolean turned) {}

  private final Names names;
  private final int size;
  private final Map<List<String>, List<String>> spellings = new HashMap<>();
  private final Map<String, List<String>> starts = new HashMap<>();
  private final Map<String, List<String>> cores = new HashMap<>();
  private final Map<String, Integer> prefixes = new HashMap<>();
  private final Map<String, Integer> suffixes = new HashMap<>();
  private final Map<String, Table> whole = new HashMap<>();
  private final Map<String, List<Alias>> aliases = new HashMap<>();

  TableAliases(List<Table> tables, Names names, Runnable checkActive) {
    this.names = names;
    this.size = tables.size();
    for (Table table : tables) {
      checkActive.run();
      List<String> words = names.of(table);
      for (int end = 1; end < Math.min(words.size(), 4); end++) {
        prefixes.merge(start(table, end), 1, Integer::sum);
      }
      if (words.size() > 1) {
        suffixes.merge(Names.last(words), 1, Integer::sum);
      }
      whole.put(start(table, words.size()), table);
    }
    // A name that ends in another table's is that of a bridge, which goes by neither half.
    Set<String> lastWords =
        tables.stream()
            .map(this::core)
            .filter(core -> core.size() == 1)
            .map(Names::last)
            .collect(toSet());
    for (Table table : tables) {
      checkActive.run();
      List<String> words = names.of(table);
      for (int start = 0; start < words.size(); start++) {
        register(new Alias(table, start, words.size(), false));
        if (start < words.size() - 1
            && !whole.containsKey(start(table, words.size() - 1))
            && !lastWords.contains(Words.stem(Names.last(words)))) {
          register(new Alias(table, start, words.size() - 1, false));
        }
      }
      if (core(table).size() == 2) {
        register(new Alias(table, words.size() - 2, words.size(), true));
      }
    }
  }

  /** The stems of the first words of a table's name, run together. */
  private String start(Table table, int words) {
    return starts
        .computeIfAbsent(
            table.name().name(),
            name -> {
              List<String> stems = names.stems(table);
              return IntStream.rangeClosed(0, stems.size())
                  .mapToObj(end -> String.join("", stems.subList(0, end)))
                  .toList();
            })
        .get(words);
  }

  private void register(Alias alias) {
    List<String> words = names.of(alias.table()).subList(alias.start(), alias.end());
    Names.spellings(alias.turned() ? List.of(words.get(1), words.get(0)) : words).stream()
        // Greek and Latin plurals, such as criteria and media.
        .flatMap(
            spelling ->
                spelling.endsWith("a")
                    ? Stream.of("a", "on", "um")
                        .map(spelling.substring(0, spelling.length() - 1)::concat)
                    : Stream.of(spelling))
        .forEach(
            spelling -> aliases.computeIfAbsent(spelling, same -> new ArrayList<>(1)).add(alias));
  }

  /** The stems of a table's name, without the application's or module's prefix or suffix. */
  List<String> core(Table table) {
    return cores.computeIfAbsent(
        table.name().name(),
        name -> {
          List<String> words = names.of(table);
          int start = 0;
          while (start < words.size() - 1 && isTag(table, start)) {
            start++;
          }
          int shared = suffixes.getOrDefault(Names.last(words), 0);
          return names
              .stems(table)
              .subList(
                  start,
                  words.size()
                      - (start < words.size() - 1 && shared > 2 && shared * 2 > size ? 1 : 0));
        });
  }

  /** A word that most tables start with, or a short one that several do and that names no table. */
  private boolean isTag(Table table, int at) {
    String prefix = start(table, at + 1);
    int shared = prefixes.getOrDefault(prefix, 0);
    return !whole.containsKey(prefix)
        && ((shared > 1 && shared * 2 > size)
            || (at == 0 && names.of(table).get(0).length() <= (shared > 2 ? LONGEST_TAG : 1)));
  }

  /** How many tables are named after this one, as its details. */
  private int followers(Table table) {
    return prefixes.getOrDefault(start(table, names.of(table).size()), 0);
  }

  /** The tables that this one is named after as a detail, the shortest name first. */
  Stream<Table> heads(Table table) {
    return IntStream.range(1, names.of(table).size())
        .mapToObj(end -> whole.get(start(table, end)))
        .filter(Objects::nonNull);
  }

  /** The tables that these words may name in a column of {@code from}. */
  List<Match> find(List<String> subject, Table from) {
    if (subject.isEmpty() || Character.isDigit(subject.get(0).charAt(0))) {
      return List.of();
    }
    List<String> context = names.stems(from);
    List<Match> matches = new ArrayList<>();
    for (String spelling : spellings.computeIfAbsent(subject, Names::spellings)) {
      List<Alias> found = aliases.getOrDefault(spelling, List.of());
      for (int shared = 1; found.size() > MOST_NAMESAKES && shared <= context.size(); shared++) {
        found = aliases.getOrDefault(start(from, shared) + spelling, found);
      }
      if (found.size() <= MOST_NAMESAKES) {
        found.forEach(alias -> matches.add(new Match(alias.table(), doubt(alias, context))));
      }
    }
    return matches;
  }

  /**
   * Each word that the alias leaves out costs, unless it is a mere prefix or goes without saying in
   * the referring table.
   */
  private double doubt(Alias alias, List<String> context) {
    Table table = alias.table();
    List<String> stems = names.stems(table);
    double doubt = 0;
    for (int at = 0; at < alias.start(); at++) {
      String prefix = start(table, at + 1);
      doubt +=
          context.contains(stems.get(at))
              ? 0.01
              : isTag(table, at)
                  ? 0.06
                  : whole.containsKey(prefix)
                      ? 0.45
                      : prefixes.getOrDefault(prefix, 0) > 2 ? 0.15 : 0.3;
    }
    if (doubt > 0.05 && Vocabulary.ANYTHING.contains(stems.get(alias.start()))) {
      doubt += 0.3;
    }
    if (alias.end() < stems.size()) {
      int shared = suffixes.getOrDefault(Names.last(names.of(table)), 0);
      doubt += shared * 2 > size ? 0.01 : (shared > 2 ? 0.25 : 0.4) + (doubt > 0.2 ? 0.3 : 0);
    }
    return doubt
        - Math.min(0.2, 0.04 * Math.log1p(followers(table))) * Math.min(1, doubt * 5)
        + (alias.turned() ? 0.17 : 0);
  }

  boolean knows(String spelling) {
    return aliases.containsKey(spelling);
  }

  /** Whether the words are the table's, in full, shortened or as initials. */
  boolean isAlike(List<String> subject, Table table) {
    List<String> core = core(table);
    String initials = core.stream().map(word -> word.substring(0, 1)).collect(joining());
    return Names.stems(subject).stream()
        .allMatch(
            word ->
                initials.endsWith(word)
                    || core.stream().anyMatch(own -> Names.resembles(own, word)));
  }
}
