package mcpdb.schema.join;

import static java.util.Comparator.comparingDouble;
import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import mcpdb.domain.catalog.Column;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.text.Words;

/** Infers undeclared keys from names and types, by the conventions that each schema shows. */
final class KeyInference {
  private static final double MOST_DOUBT = 0.95;

  /** A column keeps the readings of its name that are this close to the best. */
  private static final double RIVAL = 0.12;

  private final Names names;
  private final Map<String, SchemaKeys> schemas;
  private final List<Table> wanted;

  KeyInference(Map<String, SchemaKeys> schemas, Names names, List<Table> wanted) {
    this.schemas = schemas;
    this.names = names;
    this.wanted = wanted;
  }

  /** The links from a table's columns, except from those that are {@code known}. */
  List<Link> from(Table table, Set<String> known) {
    SchemaKeys own = keysOf(table);
    String prefix = own.convention.prefix(table);
    List<Link> links = new ArrayList<>();
    for (Column column : table.columns()) {
      if (known.contains(column.name())
          || (Keys.isGenerated(column) && table.isUnique(List.of(column.name())))
          || KeyType.of(column) == KeyType.NONE) {
        continue;
      }
      Convention.Reading reading = own.convention.read(column.name());
      if (reading.subject().isEmpty()) {
        continue;
      }
      List<Link> found = closest(table, column, byName(table, column, reading, prefix, own));
      for (SchemaKeys other : found.isEmpty() ? schemas.values() : List.<SchemaKeys>of()) {
        found =
            found.isEmpty() && !other.equals(own)
                ? closest(
                    table,
                    column,
                    byName(table, column, reading, prefix, other).stream()
                        .map(target -> target.plus(0.1))
                        .toList())
                : found;
      }
      links.addAll(found);
      if (isWanted(table) || found.stream().allMatch(link -> link.doubt() > 0.25)) {
        links.addAll(toWanted(table, column, reading, prefix, found));
      }
    }
    return links;
  }

  private SchemaKeys keysOf(Table table) {
    return requireNonNull(schemas.get(table.name().schema()));
  }

  /** Any run of the name's words may be the table's name; the others then say in what role. */
  private List<SchemaKeys.Target> byName(
      Table table, Column column, Convention.Reading reading, String prefix, SchemaKeys keys) {
    List<String> subject = reading.subject();
    List<SchemaKeys.Target> found = new ArrayList<>();
    double base = unmarked(table, column, reading);
    int skipped = subject.size() > 1 && subject.get(0).equals(prefix) ? 1 : 0;
    for (int start = 0; start < subject.size(); start++) {
      for (int end = subject.size(); end > start; end--) {
        // English puts the head of a compound last, unless a marker stands in front.
        double lead = start == 0 ? 0 : start <= skipped ? 0.02 : reading.head() == 0 ? 0.25 : 0.15;
        double trail = end == subject.size() ? 0 : end >= reading.head() ? 0.17 : 0.7;
        double doubt =
            base
                + lead
                + trail
                + 0.03 * (subject.size() - end + start)
                + (reading.marker().isEmpty() && lead > 0.1 ? 0.15 : 0);
        if (doubt < MOST_DOUBT) {
          keys.named(subject.subList(start, end), reading.marker(), table)
              .forEach(
                  target ->
                      found.add(
                          target.plus(
                              doubt
                                  + (base > 0
                                          && subject.size() == 1
                                          && isDetail(target.table(), table)
                                      ? 0.5
                                      : 0))));
        }
      }
    }
    if (reading.marker().isEmpty()) {
      found.addAll(keys.byUniqueColumn(subject, table));
      if (subject.size() > 1
          && Set.of("key", "code", "no", "number").contains(Names.last(subject))) {
        keys.named(subject.subList(0, subject.size() - 1), Names.last(subject), table)
            .forEach(target -> found.add(target.plus(0.3)));
      }
    }
    if (keys.equals(keysOf(table))
        && Vocabulary.any(Names.stems(subject), Vocabulary.ANCESTORS)
        && subject.size() - skipped <= 2) {
      ancestors(table, column, keys)
          .forEach(target -> found.add(target.plus(base / 3 + 0.1 * (subject.size() - skipped))));
    }
    return found;
  }

  /** A name without a marker may as well be a flag, a count or a label. */
  private double unmarked(Table table, Column column, Convention.Reading reading) {
    if (!reading.marker().isEmpty() || KeyType.of(column).isUniversal()) {
      return 0;
    }
    String last = Names.last(reading.subject());
    // A plural is a count, and "sort_order" is a position.
    boolean other =
        (last.matches(".*[^su]s") && !column.type().contains("array"))
            || (last.equals("order") && reading.subject().size() > 1);
    return (keysOf(table).convention.namesBarely() ? 0.12 : 0.3)
        + (Keys.isIndexed(table, column.name()) ? 0 : 0.3)
        + (KeyType.of(column) == KeyType.TEXT ? 0.1 : 0)
        + (other ? 1 : 0);
  }

  /**
   * A parent is a row of the same table, or, if every row has one, of the table that this one is
   * named after.
   */
  private List<SchemaKeys.Target> ancestors(Table table, Column column, SchemaKeys keys) {
    List<String> words = names.of(table);
    List<SchemaKeys.Target> found = new ArrayList<>(keys.primary(table).stream().toList());
    if (words.size() > 1 && !column.nullable() && column.defaultValue().isEmpty()) {
      keys.aliases.find(words.subList(0, words.size() - 1), table).stream()
          .filter(match -> match.doubt() == 0)
          .forEach(
              match ->
                  keys.primary(match.table()).ifPresent(target -> found.add(target.plus(0.1))));
    }
    return found;
  }

  private List<Link> closest(Table table, Column column, List<SchemaKeys.Target> targets) {
    Map<TableName, Link> links = new LinkedHashMap<>();
    targets.stream()
        .sorted(comparingDouble(SchemaKeys.Target::doubt))
        .filter(
            target ->
                target.doubt() < MOST_DOUBT
                    && KeyType.of(column).canReferTo(KeyType.of(target.key())))
        .forEach(
            target ->
                links.computeIfAbsent(
                    target.table().name(),
                    name ->
                        link(
                            table,
                            column,
                            sameName(table, column, target.table())
                                .map(
                                    key ->
                                        new SchemaKeys.Target(
                                            target.table(), key, List.of(), target.doubt()))
                                .orElse(target),
                            Link.Origin.NAME)));
    double best = links.values().stream().mapToDouble(Link::doubt).min().orElse(0);
    List<Link> close =
        links.values().stream()
            .filter(link -> link.doubt() <= Math.min(MOST_DOUBT, best + RIVAL))
            .sorted(comparingDouble(Link::doubt))
            .limit(3)
            .toList();
    // A table's own key is no reference, however like another's its name is.
    return close.stream()
            .anyMatch(link -> link.isSelfReference() && link.column().equals(link.parentColumn()))
        ? List.of()
        : close.stream()
            .map(
                link ->
                    link.doubt() > best
                        ? Link.guessed(
                            table,
                            link.columns(),
                            link.parent(),
                            link.parentColumns(),
                            link.origin(),
                            link.doubt() + 0.35)
                        : link)
            .toList();
  }

  /** The rest of a composite key is joined wherever the child has columns of the same names. */
  private static Link link(
      Table table, Column column, SchemaKeys.Target target, Link.Origin origin) {
    List<String> scope =
        target.scope().stream()
            .filter(name -> table.column(name).filter(same -> !same.equals(column)).isPresent())
            .toList();
    return Link.guessed(
        table,
        Stream.concat(
                scope.stream().flatMap(name -> table.column(name).stream()).map(Column::name),
                Stream.of(column.name()))
            .toList(),
        target.table(),
        Stream.concat(scope.stream(), Stream.of(target.key().name())).toList(),
        origin,
        target.doubt()
            + (KeyType.isTooSmall(column, target.key())
                ? (Keys.isIndexed(table, column.name()) ? 0.1 : 0.4)
                : 0)
            + (scope.size() < target.scope().size() ? 0.15 : 0));
  }

  /**
   * Hints too weak to search a whole schema by, which still tell something about the tables asked
   * for.
   */
  private List<Link> toWanted(
      Table table, Column column, Convention.Reading reading, String prefix, List<Link> found) {
    List<Link> links = new ArrayList<>();
    List<String> subject =
        Names.stems(
            reading.subject().size() > 1 && reading.subject().get(0).equals(prefix)
                ? reading.subject().subList(1, reading.subject().size())
                : reading.subject());
    Optional<Column> kind =
        reading.marker().isEmpty() ? Optional.empty() : kindColumn(table, reading.subject());
    boolean isOwnKey =
        keysOf(table)
            .primary(table)
            .filter(own -> own.key().equals(column) && own.scope().isEmpty())
            .isPresent();
    boolean inKey = Keys.primary(table, names).contains(column.name());
    double vague =
        Vocabulary.ANYTHING.contains(subject.get(0))
                && Keys.isIndexed(table, column.name())
                && ((inKey && subject.size() == 1) || !reading.marker().isEmpty())
            ? (inKey || table.columns().size() <= 4 ? 0.55 : isWanted(table) ? 0.7 : 1)
            : 1;
    String role = reading.head() == 0 ? subject.get(0) : Names.last(subject);
    boolean person = Vocabulary.isPerson(role) && reading.subject().size() <= 3;
    for (Table parent : person ? withPeople(table) : wanted) {
      SchemaKeys.Target target =
          sameName(table, column, parent)
              .map(key -> new SchemaKeys.Target(parent, key, List.of(), 0))
              .or(() -> keysOf(parent).fitting(parent, column, person))
              .orElse(null);
      if (target != null
          && isOwnKey
          && !parent.name().equals(table.name())
          && found.isEmpty()
          && !Keys.isGenerated(column)
          && ((isDetail(table, parent) && !refersTo(table, parent))
              || target.key().name().equalsIgnoreCase(column.name()))) {
        links.add(link(table, column, target.plus(0.55), Link.Origin.NAME));
      }
      if (target == null
          || isOwnKey
          || parent.name().equals(table.name())
          || found.stream()
              .anyMatch(link -> link.parent().name().equals(parent.name()) && link.doubt() < 0.5)) {
        continue;
      }
      double doubt =
          person
              ? asPerson(role, keysOf(parent).aliases.core(parent))
              : hint(
                  subject,
                  keysOf(parent).aliases.core(parent),
                  !reading.marker().isEmpty() || Keys.isIndexed(table, column.name()));
      if (subject.equals(keysOf(parent).aliases.core(parent))
          && isWanted(table)
          && !isDetail(table, parent)) {
        doubt = Math.min(doubt, 0.1);
      }
      if (target.key().name().equalsIgnoreCase(column.name())) {
        doubt =
            Math.min(
                doubt,
                keysOf(parent).isAlike(reading.subject(), parent)
                    ? 0.15
                    : reading.marker().isEmpty()
                        ? (Vocabulary.LABELS.containsAll(subject) ? 1 : 0.5)
                        : 0.4);
      } else if (role.length() <= 2
          && found.isEmpty()
          && !Keys.isGenerated(column)
          && !reading.marker().isEmpty()
          && keysOf(parent).isAlike(subject, parent)) {
        doubt = Math.min(doubt, 0.55);
      }
      doubt =
          Math.min(doubt, vague)
              + unmarked(table, column, reading) / 2
              + 0.4
                  * found.stream()
                      .filter(link -> !link.parent().name().equals(parent.name()))
                      .mapToDouble(link -> Math.max(0, 1 - 2 * link.doubt()))
                      .max()
                      .orElse(0)
              + target.doubt();
      if (kind.isPresent() && found.stream().allMatch(link -> link.doubt() > 0.25)) {
        links.add(
            new Link(
                table,
                List.of(column.name()),
                parent,
                List.of(target.key().name()),
                Link.Origin.NAME,
                Math.min(doubt, 0.45),
                "",
                kind.get().name(),
                List.of()));
      } else if (doubt < MOST_DOUBT) {
        links.add(link(table, column, target.plus(doubt - target.doubt()), Link.Origin.NAME));
      } else if (KeyType.of(column).isUniversal() && found.isEmpty() && isWanted(table)) {
        links.add(link(table, column, target.plus(1), Link.Origin.TYPE));
      }
    }
    return links;
  }

  private static double hint(List<String> subject, List<String> table, boolean likeAKey) {
    String head = Names.last(table);
    String word = Names.last(subject);
    if (!likeAKey) {
      return 1;
    }
    if (subject.stream().anyMatch(each -> Names.resembles(each, head))) {
      return (Names.resembles(word, head) || subject.size() == 1 ? 0.4 : 0.6)
          + 0.05 * (subject.size() + table.size() - 2);
    }
    return table.stream().anyMatch(each -> Names.resembles(word, each)) ? 0.8 : 1;
  }

  /**
   * The text column beside {@code target_id} that says which table is meant, such as {@code
   * target_type}.
   */
  private Optional<Column> kindColumn(Table table, List<String> subject) {
    return table.columns().stream()
        .filter(
            other -> {
              List<String> words = names.of(other.name());
              return words.size() == subject.size() + 1
                  && words.subList(0, subject.size()).equals(subject)
                  && Vocabulary.KINDS.contains(Words.stem(Names.last(words)))
                  && (KeyType.of(other) == KeyType.TEXT || !other.enumLabels().isEmpty());
            })
        .findFirst();
  }

  private boolean isDetail(Table table, Table of) {
    return names.of(table).size() > names.of(of).size()
        && Collections.indexOfSubList(Names.stems(names.of(table)), Names.stems(names.of(of))) == 0;
  }

  private boolean isWanted(Table table) {
    return wanted.stream().anyMatch(each -> each.name().equals(table.name()));
  }

  private static double asPerson(String role, List<String> table) {
    return !Vocabulary.PEOPLE.contains(Names.last(table))
        ? 1
        : (Vocabulary.PARTICIPANTS.contains(role) ? 0.25 : 0.15) + 0.1 * (table.size() - 1);
  }

  /** The tables asked for, and the one that holds the application's people. */
  private List<Table> withPeople(Table from) {
    return Stream.concat(
            wanted.stream(), keysOf(from).people().filter(people -> !isWanted(people)).stream())
        .toList();
  }

  /**
   * The parent's unique column of the same name and type, where the column itself is not unique.
   */
  private static Optional<Column> sameName(Table table, Column column, Table parent) {
    return Keys.single(parent)
        .filter(
            key ->
                key.name().equalsIgnoreCase(column.name())
                    && KeyType.of(column).canReferTo(KeyType.of(key))
                    && !table.isUnique(List.of(column.name())))
        .findFirst();
  }

  private boolean refersTo(Table table, Table parent) {
    SchemaKeys keys = keysOf(table);
    return table.columns().stream()
        .anyMatch(
            column -> {
              List<String> subject = keys.convention.read(column.name()).subject();
              return !subject.isEmpty() && keys.isAlike(subject, parent);
            });
  }
}
