package mcpdb.schema.join;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import mcpdb.domain.catalog.Column;
import mcpdb.domain.text.Words;

/** The values of a polymorphic link's type column that name its parent. */
record Kinds(LinkGraph graph) {
  /** As {@code order_items} and {@code Shop::OrderItem} do. */
  boolean namesParent(String kind, Link link) {
    List<List<String>> spellings =
        List.of(graph.core(link.parent()), graph.names.stems(link.parent()));
    return spellings.contains(Words.stems(kind))
        || spellings.contains(Words.stems(kind.replaceAll(".*[\\\\.:/]", "")));
  }

  /** Whether these are words, and none is even like the parent's name. */
  boolean exclude(List<String> kinds, Link link) {
    return areNames(kinds)
        && kinds.stream()
            .noneMatch(
                kind ->
                    Names.resembles(
                        Names.last(Words.stems(kind)), Names.last(graph.core(link.parent()))));
  }

  static boolean areNames(List<String> kinds) {
    return kinds.stream().anyMatch(kind -> kind.chars().anyMatch(Character::isLetter));
  }

  /** All that the column may hold, if it is an enum. */
  static List<String> labels(Link link) {
    return link.child().column(link.typeColumn()).map(Column::labels).orElse(List.of());
  }

  List<String> declared(Link link) {
    return link.isPolymorphic()
        ? labels(link).stream().filter(label -> namesParent(label, link)).toList()
        : List.of();
  }

  /** The parent's name as most frameworks would write it. */
  String guess(Link link) {
    List<String> words = graph.names.of(link.parent());
    return Stream.concat(
            words.subList(0, words.size() - 1).stream(),
            Stream.of(
                Names.last(words)
                    .replaceAll("ies$", "y")
                    .replaceAll("(?<=ss|x|ch|sh)es$|(?<![su])s$", "")))
        .map(word -> word.substring(0, 1).toUpperCase(Locale.ROOT) + word.substring(1))
        .collect(joining());
  }
}
