package mcpdb.schema.join;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mcpdb.domain.catalog.Column;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.text.Texts;
import mcpdb.domain.text.Words;

/**
 * The tables that a column's comment names: by their names, by their own comments, or by those of
 * their keys.
 */
final class Comments {
  private static final int MOST_NAMESAKES = 3;
  private static final int LONGEST_READ = 200;

  /**
   * A name where a sentence makes it a table's, as in {@code FK to users}, {@code users.id} or
   * {@code {users}}.
   */
  private static final Pattern NAMED =
      Pattern.compile(
          "(?i)(?:\\b(?:fk|key|refers?|references?|links?|points?)\\b(?: (?:to|into|for|from|the|table)\\b)*+[ :`'\"]*+|\\{)(\\w++)|\\b(\\w++)(?:\\.[a-z]| table\\b)|\\b([a-z\\d]++_\\w++)");

  private final TableAliases aliases;
  private final Names names;
  private final Map<String, List<TableAliases.Match>> phrases = new HashMap<>();

  Comments(List<Table> tables, TableAliases aliases, Names names) {
    this.aliases = aliases;
    this.names = names;
    for (Table table : tables) {
      // A table's comment tends to end in words such as "table" and "information".
      unspaced(table.comment())
          .limit(2)
          .forEach(
              phrase -> {
                for (int end = phrase.length(); end >= Math.max(2, phrase.length() - 3); end--) {
                  register(
                      phrase.substring(0, end), table, phrase.length() - end > 1 ? 0.35 : 0.15);
                }
              });
      List<String> key = Keys.primary(table, names);
      if (key.size() == 1) {
        table
            .column(key.get(0))
            .flatMap(column -> unspaced(column.comment()).findFirst())
            .ifPresent(phrase -> register(phrase, table, 0.25));
      }
    }
  }

  private void register(String phrase, Table table, double doubt) {
    phrases
        .computeIfAbsent(phrase, same -> new ArrayList<>(1))
        .add(new TableAliases.Match(table, doubt));
  }

  /** The runs of a script that puts no spaces between words, in which names are seldom written. */
  private static Stream<String> unspaced(String comment) {
    return Words.of(Texts.brief(comment, LONGEST_READ)).stream()
        .filter(word -> word.length() > 1 && Words.isUnspaced(word.charAt(0)));
  }

  List<TableAliases.Match> named(Column column, Table from) {
    List<TableAliases.Match> found = new ArrayList<>();
    NAMED
        .matcher(Texts.brief(column.comment(), LONGEST_READ))
        .results()
        .forEach(
            name ->
                IntStream.rangeClosed(1, 3)
                    .mapToObj(name::group)
                    .filter(Objects::nonNull)
                    .flatMap(text -> aliases.find(names.apart(names.of(text)), from).stream())
                    .filter(TableAliases.Match::isSure)
                    .forEach(
                        match ->
                            found.add(
                                new TableAliases.Match(match.table(), match.doubt() + 0.15))));
    unspaced(column.comment())
        .findFirst()
        .ifPresent(
            phrase -> {
              for (int start = 0; start < phrase.length() - 1; start++) {
                for (int end : new int[] {phrase.length(), phrase.length() - 2}) {
                  List<TableAliases.Match> matches =
                      end - start < 2
                          ? List.of()
                          : phrases.getOrDefault(phrase.substring(start, end), List.of());
                  double best =
                      matches.stream().mapToDouble(TableAliases.Match::doubt).min().orElse(0);
                  List<TableAliases.Match> likeliest =
                      matches.stream().filter(match -> match.doubt() == best).toList();
                  double unread = 0.05 * (phrase.length() - end + start);
                  if (likeliest.size() <= MOST_NAMESAKES) {
                    likeliest.forEach(
                        match -> found.add(new TableAliases.Match(match.table(), best + unread)));
                  }
                }
              }
            });
    return found;
  }
}
