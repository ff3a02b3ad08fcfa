package mcpdb.schema.join;

import static java.util.Comparator.comparingDouble;
import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import mcpdb.domain.catalog.Column;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.catalog.TableName;

/** Infers undeclared keys from names and types, by the conventions that each schema shows. */
final class KeyInference {
  static final double MOST_DOUBT = 0.95;

  /** A column keeps the readings of its name that are this close to the best. */
  private static final double RIVAL = 0.12;

  /** An array's elements are named in the singular. */
  private static final Pattern PLURAL_CODE =
      Pattern.compile("(?i)(" + String.join("|", Vocabulary.CODES) + "|uuid|guid)s$");

  private final Names names;
  private final Map<String, SchemaKeys> schemas;
  private final WeakHints hints;

  KeyInference(Map<String, SchemaKeys> schemas, Names names, List<Table> wanted) {
    this.schemas = schemas;
    this.names = names;
    this.hints = new WeakHints(schemas, names, wanted);
  }

  /** The links from a table's columns, except from those that are {@code known}. */
  List<Link> from(Table table, Set<String> known) {
    SchemaKeys own = requireNonNull(schemas.get(table.name().schema()));
    String prefix = own.convention.prefix(table);
    List<Link> links = new ArrayList<>();
    for (Column column : table.columns()) {
      if (known.contains(column.name())
          || (Keys.isGenerated(column) && table.isUnique(List.of(column.name())))
          || KeyType.of(column) == KeyType.NONE) {
        continue;
      }
      String name =
          KeyType.isArray(column)
              ? PLURAL_CODE.matcher(column.name()).replaceFirst("$1")
              : column.name();
      Reference from = new Reference(table, column, own.convention.read(name), prefix, own);
      if (from.subject().isEmpty() || from.isCount()) {
        continue;
      }
      boolean hinted = hints.mayApply(from);
      if (!hinted && !own.mayExplain(name)) {
        continue;
      }
      List<Link> found =
          from.isOwnKeyByName()
              ? List.of()
              : Stream.concat(
                      Stream.of(own), schemas.values().stream().filter(other -> !other.equals(own)))
                  .filter(keys -> keys.mayExplain(name) || (hinted && keys.equals(own)))
                  .map(keys -> closest(from, byName(from, keys)))
                  .filter(each -> !each.isEmpty())
                  .findFirst()
                  .orElse(List.of());
      links.addAll(found);
      if (hinted && (hints.isWanted(table) || WeakHints.leaveOpen(found))) {
        links.addAll(hints.links(from, found));
      }
    }
    return links;
  }

  /** Any run of the name's words may be the table's name; the others then say in what role. */
  private List<SchemaKeys.Target> byName(Reference from, SchemaKeys keys) {
    Convention.Reading reading = from.reading();
    Table table = from.table();
    List<String> subject = reading.subject();
    List<SchemaKeys.Target> found = new ArrayList<>();
    double base = from.unmarked();
    int skipped = subject.size() - from.subject().size();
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
                + (!from.isMarked() && lead > 0.1 ? 0.15 : 0);
        if (doubt < MOST_DOUBT) {
          keys.named(subject.subList(start, end), reading.marker(), table)
              .forEach(
                  target ->
                      found.add(
                          target.plus(
                              doubt
                                  + (base > 0
                                          && subject.size() == 1
                                          && names.isDetail(target.table(), table)
                                          && keys.hasColumnFor(target.table(), table)
                                      ? 0.5
                                      : 0))));
        }
      }
    }
    if (!from.isMarked()) {
      found.addAll(keys.byUniqueColumn(subject, table));
      if (subject.size() > 1 && Vocabulary.CODES.contains(Names.last(subject))) {
        keys.named(subject.subList(0, subject.size() - 1), Names.last(subject), table)
            .forEach(target -> found.add(target.plus(0.3)));
      }
    }
    if (from.isMarked() || Vocabulary.CODES.contains(Names.last(subject))) {
      found.addAll(keys.bySecondKey(from.column(), table));
    }
    if (!keys.equals(from.keys())) {
      return found.stream().map(target -> target.plus(0.1)).toList();
    }
    if (from.isMarked() || from.isIndexed()) {
      keys.byComment(from.column(), table).forEach(target -> found.add(target.plus(base)));
    }
    if (from.isMarked() && subject.equals(List.of("p"))) {
      keys.primary(table).ifPresent(target -> found.add(target.plus(0.45)));
    }
    if (Vocabulary.any(Names.stems(subject), Vocabulary.ANCESTORS) && from.subject().size() <= 2) {
      ancestors(from)
          .forEach(target -> found.add(target.plus(base / 3 + 0.1 * from.subject().size())));
    }
    return found;
  }

  /**
   * A parent is a row of the same table, or, if every row has one, of the table that this one is
   * named after.
   */
  private List<SchemaKeys.Target> ancestors(Reference from) {
    SchemaKeys keys = from.keys();
    List<String> words = names.of(from.table());
    List<SchemaKeys.Target> found = new ArrayList<>(keys.primary(from.table()).stream().toList());
    if (words.size() > 1 && !from.column().nullable() && from.column().defaultValue().isEmpty()) {
      keys.aliases.find(words.subList(0, words.size() - 1), from.table()).stream()
          .filter(match -> match.doubt() == 0)
          .forEach(
              match ->
                  keys.primary(match.table()).ifPresent(target -> found.add(target.plus(0.1))));
    }
    return found;
  }

  private static List<Link> closest(Reference from, List<SchemaKeys.Target> targets) {
    Map<TableName, Link> links = new LinkedHashMap<>();
    targets.stream()
        .sorted(comparingDouble(SchemaKeys.Target::doubt))
        .filter(
            target ->
                target.doubt() < MOST_DOUBT
                    && KeyType.of(from.column()).canReferTo(KeyType.of(target.key())))
        .forEach(
            target ->
                links.computeIfAbsent(
                    target.table().name(),
                    name ->
                        from.to(
                            from.sameName(target.table(), target.doubt()).orElse(target),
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
                            link.child(),
                            link.columns(),
                            link.parent(),
                            link.parentColumns(),
                            link.origin(),
                            link.doubt() + 0.35)
                        : link)
            .toList();
  }
}
