package mcpdb.schema;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import mcpdb.domain.catalog.Catalog;
import mcpdb.domain.catalog.Column;
import mcpdb.domain.catalog.ForeignKey;
import mcpdb.domain.catalog.Index;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.text.Words;

/**
 * Infers undeclared foreign keys from names and types: {@code billing_customer_id} refers to the
 * key of {@code customers}.
 */
final class KeyInference {
  /** Words that decorate a table's name and that references to it leave out. */
  private static final Set<String> DECORATIONS =
      Set.copyOf(Words.stems("t tb tbl dim fact sys info base master"));

  /** By stem, the irregular plurals that ORMs give to tables. */
  private static final Map<String, String> SINGULARS =
      Map.of(Words.stem("people"), "person", "children", "child");

  private static final Pattern INTEGER =
      Pattern.compile("(?<!po)int(?!erval)|serial|numeric|decimal|number");
  private static final Pattern TEXT = Pattern.compile("char|text|string");

  private record Target(Table table, Column key) {
    ForeignKey keyFrom(Table child, Column column) {
      return new ForeignKey(
          "", child.name(), List.of(column.name()), table.name(), List.of(key.name()), "");
    }
  }

  /** By the words with which a column would name them. */
  private final Map<List<String>, List<Target>> targets = new HashMap<>();

  private final Map<TableName, Target> ownKeys = new HashMap<>();
  private final Map<String, List<String>> wordsOfName = new HashMap<>();

  private KeyInference() {}

  static List<ForeignKey> infer(Catalog catalog) {
    KeyInference inference = new KeyInference();
    catalog.tables().stream()
        .filter(table -> !table.isView())
        .forEach(
            table -> keyOf(table).ifPresent(key -> inference.register(new Target(table, key))));
    Map<TableName, List<ForeignKey>> declared = catalog.foreignKeysByTable();
    List<ForeignKey> keys = new ArrayList<>();
    for (Table table : catalog.tables()) {
      List<ForeignKey> own = declared.getOrDefault(table.name(), List.of());
      for (Column column : table.columns()) {
        if (own.stream().noneMatch(key -> key.columns().contains(column.name()))) {
          inference.targetOf(table, column).ifPresent(to -> keys.add(to.keyFrom(table, column)));
        }
      }
    }
    return keys;
  }

  /** The primary key if it is one column; without any, a column that is named like one. */
  private static Optional<Column> keyOf(Table table) {
    Optional<Index> primary =
        table.indexes().stream().filter(index -> index.kind() == Index.Kind.PRIMARY).findFirst();
    if (primary.isPresent()) {
      return primary
          .filter(index -> index.keys().size() == 1)
          .flatMap(index -> table.column(index.columns().get(0)));
    }
    Stream<Column> named =
        names(table)
            .map(name -> concat(name, List.of("id")))
            .flatMap(
                words -> table.columns().stream().filter(c -> Words.stems(c.name()).equals(words)));
    return table.column("id").or(named::findFirst);
  }

  private void register(Target target) {
    ownKeys.put(target.table().name(), target);
    List<String> key = Words.stems(target.key().name());
    if (key.isEmpty()) {
      return;
    }
    List<String> subject = key.subList(0, key.size() - 1);
    // A key that is named after another table, as profile.user_id is, refers to that table and is
    // not referred to by that name.
    boolean namedAfterTable =
        !subject.isEmpty() && names(target.table()).anyMatch(name -> endsWith(name, subject));
    Stream.concat(
            names(target.table())
                .map(name -> concat(name, key.subList(key.size() - 1, key.size()))),
            namedAfterTable ? Stream.of(key) : Stream.empty())
        .distinct()
        .forEach(words -> targets.computeIfAbsent(words, same -> new ArrayList<>()).add(target));
  }

  private static Stream<List<String>> names(Table table) {
    List<String> words = Words.stems(table.name().name());
    return Stream.of(
            words,
            words.stream()
                .map(word -> SINGULARS.getOrDefault(word, word))
                .filter(word -> !DECORATIONS.contains(word))
                .toList())
        .filter(name -> !name.isEmpty())
        .distinct();
  }

  /** The longest ending of the column's name that names a table decides. */
  private Optional<Target> targetOf(Table table, Column column) {
    List<String> words = wordsOfName.computeIfAbsent(column.name(), Words::stems);
    Target own = ownKeys.get(table.name());
    List<Target> found =
        own != null && words.equals(List.of("parent", "id")) ? List.of(own) : List.of();
    for (int start = 0; found.isEmpty() && start < words.size() - 1; start++) {
      found = targets.getOrDefault(words.subList(start, words.size()), List.of());
    }
    if (found.isEmpty()) {
      found = withSamePrefix(table, words);
    }
    if (found.isEmpty() || (own != null && own.key().equals(column) && found.contains(own))) {
      return Optional.empty();
    }
    List<Target> fitting =
        found.stream().filter(target -> family(target.key()).equals(family(column))).toList();
    List<Target> near =
        fitting.stream()
            .filter(target -> target.table().name().schema().equals(table.name().schema()))
            .toList();
    List<Target> best = near.isEmpty() ? fitting : near;
    List<Target> undecorated =
        best.stream()
            .filter(
                target ->
                    Collections.indexOfSubList(words, Words.stems(target.table().name().name()))
                        >= 0)
            .toList();
    List<Target> chosen = undecorated.size() == 1 ? undecorated : best;
    return chosen.size() == 1 ? Optional.of(chosen.get(0)) : Optional.empty();
  }

  /**
   * An application's prefix is left out of its columns: {@code wp_postmeta.post_id} refers to
   * {@code wp_posts}.
   */
  private List<Target> withSamePrefix(Table table, List<String> words) {
    List<String> own = wordsOfName.computeIfAbsent(table.name().name(), Words::stems);
    return own.size() < 2 || words.size() < 2
        ? List.of()
        : targets.getOrDefault(concat(own.subList(0, 1), words), List.of()).stream()
            .filter(target -> !target.table().name().equals(table.name()))
            .toList();
  }

  private static String family(Column column) {
    String type = column.type().toLowerCase(Locale.ROOT);
    return INTEGER.matcher(type).find() || type.equals("any")
        ? "integer"
        : TEXT.matcher(type).find() ? "text" : type.replaceAll("nullable|[()\\d]", "");
  }

  private static boolean endsWith(List<String> words, List<String> end) {
    return words.subList(Math.max(0, words.size() - end.size()), words.size()).equals(end);
  }

  private static List<String> concat(List<String> first, List<String> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
