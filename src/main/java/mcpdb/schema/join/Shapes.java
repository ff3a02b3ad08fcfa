package mcpdb.schema.join;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.stream.Stream;
import mcpdb.domain.catalog.Table;

/**
 * What names and shape alone say of a key and of a table in between, as costs for {@link Weights}.
 */
final class Shapes {
  private final LinkGraph graph;
  private final IdentityHashMap<Link, Double> roles = new IdentityHashMap<>();
  private final IdentityHashMap<Link, Boolean> parts = new IdentityHashMap<>();

  Shapes(LinkGraph graph) {
    this.graph = graph;
  }

  /**
   * A key that is plainly named after its parent is what the row belongs to; any further word
   * narrows that.
   */
  double role(Link link) {
    return roles.computeIfAbsent(link, this::readRole);
  }

  private double readRole(Link link) {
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
        ? (link.isNullable() ? 0.4 : 0.28)
        : Vocabulary.any(extra, Vocabulary.INCIDENTAL)
            ? 1.0
            : Vocabulary.any(extra, Vocabulary.OWNERS)
                    || (extra.size() == subject.size()
                        && child.size() > 1
                        && child.containsAll(graph.core(link.parent())))
                ? 0.05
                : extra.size() == subject.size()
                    ? 0.15 + 0.05 * extra.size()
                    : link.isNullable() ? 0.55 : 0.3;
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
                            Stream.of(graph.subject(table, link.column()))
                                .filter(subject -> !link.isPolymorphic() && !subject.contains("by"))
                                .flatMap(List::stream))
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
    boolean needless =
        up.stream()
            .flatMap(link -> graph.keys(link.parent()))
            .anyMatch(
                key ->
                    up.stream().anyMatch(link -> link.parent().name().equals(key.parent().name()))
                        && isPlain(key));
    double width = 0.1 * Math.log(Math.max(1, table.columns().size() / 4.0));
    return (foreign > 0
            ? 0.3 * (double) foreign
            : table.columns().size() <= 5
                    && up.stream().allMatch(link -> role(link) == 0)
                    && named > 1
                ? -0.7
                : -0.45)
        - 0.16 * (double) Math.min(2, named)
        - (up.stream().anyMatch(link -> graph.names.isDetail(table, link.parent())) ? 0.15 : 0)
        - (unique ? 0.1 : 0)
        + (needless ? 0.45 : 0)
        + width;
  }

  /** What speaks against a key from where it stands. */
  double oddness(Link link) {
    if (link.isPolymorphic()) {
      // Of all the tables that it may mean, that of people is seldom meant, unless its name says
      // so.
      return Vocabulary.PEOPLE.contains(Names.last(graph.core(link.parent())))
              && !Vocabulary.isPerson(Names.last(graph.subject(link.child(), link.column())))
          ? 0.35
          : 0.2;
    }
    boolean pointsBack =
        graph
            .keys(link.parent())
            .anyMatch(other -> other.parent().name().equals(link.child().name()) && isPlain(other));
    boolean leftUndeclared = !link.isVouchedFor() && graph.mostlyDeclares();
    // Beside a bridge, an array is mostly a copy of it.
    return (pointsBack ? 0.15 : 0)
        + (link.isArray() ? 0.45 : 0)
        + (leftUndeclared ? 0.12 : 0)
        + (Keys.isIndexed(link.child(), link.column())
            ? 0
            : link.child().indexes().size() > 1 ? 0.14 : 0.05);
  }

  /**
   * Whether the child is a part of its parent, such as its translations: keyed by it, and named
   * after it or naming the key after itself.
   */
  boolean extendsParent(Link link) {
    return parts.computeIfAbsent(
        link,
        unused ->
            (Collections.indexOfSubList(graph.core(link.child()), graph.core(link.parent())) == 0
                    && Keys.primary(link.child(), graph.names).contains(link.column()))
                || (Collections.indexOfSubList(
                            graph.subject(link.child(), link.column()), graph.core(link.child()))
                        == 0
                    && Keys.endsAUniqueKey(link.child(), link.column())));
  }

  /** Whether a key is named after another table and nothing else. */
  boolean isPlain(Link link) {
    return !link.isSelfReference()
        && !link.isPolymorphic()
        && !link.isArray()
        && link.doubt() < 0.2
        && role(link) == 0;
  }

  /** A nullable key says little in a table that requires nothing. */
  double optionality(Link link) {
    List<String> key = Keys.primary(link.child(), graph.names);
    return !link.isNullable()
        ? 0
        : link.child().columns().stream()
                .anyMatch(
                    column ->
                        !column.nullable()
                            && column.defaultValue().isEmpty()
                            && !key.contains(column.name())
                            && KeyType.of(column) != KeyType.NONE)
            ? 0.2
            : 0.1;
  }
}
