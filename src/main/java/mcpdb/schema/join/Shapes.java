package mcpdb.schema.join;

import java.util.List;
import java.util.stream.Stream;
import mcpdb.domain.catalog.Table;

/**
 * What names and shape alone say of a key and of a table in between, as costs for {@link Weights}.
 */
record Shapes(LinkGraph graph) {
  /**
   * A key that is plainly named after its parent is what the row belongs to; any further word
   * narrows that.
   */
  double role(Link link) {
    if (link.isPolymorphic()) {
      return 0;
    }
    List<String> subject = graph.subject(link.child(), link.column());
    List<String> parent =
        Stream.concat(
                graph.core(link.parent()).stream(),
                graph.subject(link.parent(), link.parentColumn()).stream())
            .toList();
    List<String> child = graph.core(link.child());
    List<String> extra =
        subject.stream()
            .filter(
                word ->
                    parent.stream()
                            .noneMatch(
                                own ->
                                    Names.resembles(own, word)
                                        && word.length() <= String.join("", parent).length() + 2)
                        && child.stream().noneMatch(own -> Names.resembles(own, word)))
            .toList();
    if (extra.isEmpty() || extra.equals(List.of("by"))) {
      return 0.05 * extra.size();
    }
    boolean creates =
        extra.stream()
            .anyMatch(
                word ->
                    word.startsWith("creat") || word.startsWith("insert") || word.equals("added"));
    return creates
        ? (link.isNullable() ? 0.4 : 0.2)
        : Vocabulary.any(extra, Vocabulary.INCIDENTAL)
            ? 0.85
            : Vocabulary.any(extra, Vocabulary.OWNERS)
                ? 0.1
                : extra.size() == subject.size()
                    ? 0.15 + 0.05 * extra.size()
                    : link.isNullable() ? 0.45 : 0.3;
  }

  /**
   * A table that exists to relate its parents is narrow, unique on them, and named after them
   * alone.
   */
  double bridge(Table table, List<Link> up) {
    List<String> own = graph.core(table);
    List<List<String>> sides =
        up.stream()
            .map(
                link ->
                    Stream.concat(
                            graph.core(link.parent()).stream(),
                            (link.isPolymorphic()
                                    ? List.<String>of()
                                    : graph.subject(table, link.column()))
                                .stream())
                        .toList())
            .toList();
    long named =
        sides.stream()
            .filter(
                side ->
                    side.stream()
                        .anyMatch(
                            word -> own.stream().anyMatch(part -> Names.resembles(part, word))))
            .count();
    List<String> other =
        own.stream()
            .filter(
                part ->
                    sides.stream()
                        .flatMap(List::stream)
                        .noneMatch(word -> Names.resembles(part, word)))
            .toList();
    long foreign = other.stream().filter(word -> !Vocabulary.RELATIONS.contains(word)).count();
    boolean unique =
        table.isUnique(
            up.stream()
                .flatMap(
                    link -> Stream.concat(link.columns().stream(), Stream.of(link.typeColumn())))
                .toList());
    double width = 0.1 * Math.log(Math.max(1, table.columns().size() / 4.0));
    return (foreign > 0
            ? 0.1 * (double) foreign
            : table.columns().size() <= 5
                    && up.stream().allMatch(link -> role(link) == 0)
                    && named > 1
                ? -0.7
                : -0.45)
        - 0.1 * (double) Math.min(2, named)
        - (unique ? 0.15 : 0)
        + width;
  }
}
