package mcpdb.schema.join;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mcpdb.domain.catalog.Column;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.text.Words;

/**
 * Hints that are too weak to search a whole schema by, but still tell something about the tables
 * asked for.
 */
final class WeakHints {
  private static final double NONE = 1;
  private final Map<String, SchemaKeys> schemas;
  private final Names names;
  private final List<Table> wanted;
  private final Set<TableName> wantedNames;

  WeakHints(Map<String, SchemaKeys> schemas, Names names, List<Table> wanted) {
    this.schemas = schemas;
    this.names = names;
    this.wanted = wanted;
    this.wantedNames = wanted.stream().map(Table::name).collect(toSet());
  }

  boolean isWanted(Table table) {
    return wantedNames.contains(table.name());
  }

  /** Only in the tables asked for is every column worth a look. */
  boolean mayApply(Reference from) {
    return from.isMarked()
        || isWanted(from.table())
        || from.isIndexed()
        || KeyType.of(from.column()).isUniversal()
        || Vocabulary.isPerson(role(from));
  }

  private SchemaKeys keysOf(Table table) {
    return requireNonNull(schemas.get(table.name().schema()));
  }

  /** {@code found} are the links that the column's name gave by itself. */
  List<Link> links(Reference from, List<Link> found) {
    List<String> subject = Names.stems(from.subject());
    String role = role(from);
    boolean person =
        (Vocabulary.isPerson(role)
                || (found.isEmpty()
                    && from.isMarked()
                    && (Vocabulary.isAgent(role)
                        || Vocabulary.PARTICIPANTS.contains(subject.get(0)))))
            && from.reading().subject().size() <= 3;
    boolean isOwnKey =
        from.keys()
            .primary(from.table())
            .filter(own -> own.key().equals(from.column()) && own.scope().isEmpty())
            .isPresent();
    Optional<Column> kind =
        from.isMarked() && leaveOpen(found) ? kindColumn(from) : Optional.empty();
    List<Link> links = new ArrayList<>();
    for (Table parent :
        Stream.concat(
                wanted.stream(),
                from.keys().people().filter(people -> person && !isWanted(people)).stream())
            .toList()) {
      if (found.isEmpty() && !isOwnKey) {
        namesake(from, parent).ifPresent(links::add);
      }
      SchemaKeys.Target target =
          from.sameName(parent, 0)
              .or(() -> keysOf(parent).fitting(parent, from.column(), person))
              .or(() -> asText(from, parent))
              .orElse(null);
      if (target == null
          || parent.name().equals(from.table().name())
          || found.stream()
              .anyMatch(link -> link.parent().name().equals(parent.name()) && link.doubt() < 0.5)) {
        continue;
      }
      if (isOwnKey) {
        if (found.isEmpty() && sharesKey(from, target)) {
          links.add(from.to(target.plus(0.55), Link.Origin.NAME));
        }
        continue;
      }
      double elsewhere =
          found.stream()
              .filter(link -> !link.parent().name().equals(parent.name()))
              .mapToDouble(link -> Math.max(0, 1 - 2 * link.doubt()))
              .max()
              .orElse(0);
      double doubt =
          DoubleStream.of(
                      person ? asPerson(role, parent) : NONE,
                      person && Vocabulary.isPerson(role) ? NONE : byLikeness(from, parent),
                      byKeyName(from, target, found.isEmpty()),
                      asAnything(from))
                  .min()
                  .orElseThrow()
              + from.unmarked() / 2
              + 0.4 * elsewhere;
      if (kind.isPresent()) {
        links.add(
            new Link(
                from.table(),
                List.of(from.column().name()),
                parent,
                List.of(target.key().name()),
                Link.Origin.NAME,
                Math.min(
                    doubt,
                    Vocabulary.isPerson(role)
                        ? 0.9
                        : Vocabulary.any(subject, Vocabulary.ANYTHING) || role.endsWith("abl")
                            ? 0.45
                            : 0.7),
                "",
                kind.get().name(),
                List.of()));
      } else if (doubt + target.doubt() < KeyInference.MOST_DOUBT) {
        links.add(from.to(target.plus(doubt), Link.Origin.NAME));
      } else if (KeyType.of(from.column()).isUniversal()
          && found.isEmpty()
          && isWanted(from.table())) {
        links.add(from.to(target.plus(NONE), Link.Origin.TYPE));
      }
    }
    return links;
  }

  /** Whether a table's own key may be its parent's too, because it only adds columns to it. */
  private boolean sharesKey(Reference from, SchemaKeys.Target target) {
    SchemaKeys keys = from.keys();
    return !Keys.isGenerated(from.column())
        && ((target.key().name().equalsIgnoreCase(from.column().name())
                && (keys.spread(from.column().name()) < 0.4
                    || keys.aliases.isAlike(from.subject(), target.table())))
            || (names.isDetail(from.table(), target.table())
                && !keys.hasColumnFor(from.table(), target.table())
                && target.table().column(Names.last(names.of(from.table()))).isEmpty()));
  }

  private double asPerson(String role, Table parent) {
    List<String> table = keysOf(parent).aliases.core(parent);
    return Vocabulary.PEOPLE.contains(Names.last(table))
        ? (!Vocabulary.isPerson(role) ? 0.55 : Vocabulary.PARTICIPANTS.contains(role) ? 0.25 : 0.15)
            + 0.1 * (table.size() - 1)
            + (Vocabulary.isPerson(Names.last(table)) || keysOf(parent).people().isEmpty()
                ? 0
                : 0.4)
        : NONE;
  }

  private double byLikeness(Reference from, Table parent) {
    List<String> subject = Names.stems(from.subject());
    List<String> table = keysOf(parent).aliases.core(parent);
    String head = Names.last(table);
    String word = Names.last(subject);
    if (isWanted(from.table())
        && !names.isDetail(from.table(), parent)
        && subject.size() == table.size()
        && IntStream.range(0, table.size())
            .allMatch(i -> Names.soundsLike(subject.get(i), table.get(i)))) {
      return subject.equals(table) ? 0.1 : 0.3;
    }
    if (!from.isMarked() && !from.isIndexed()) {
      return NONE;
    }
    if (subject.stream()
        .anyMatch(each -> Names.resembles(each, head) || Names.soundsLike(each, head))) {
      return (Names.resembles(word, head) || subject.size() == 1 ? 0.4 : 0.6)
          + 0.05 * (subject.size() + table.size() - 2);
    }
    return Names.abbreviates(word, head)
        ? 0.55 + 0.05 * (subject.size() + table.size() - 2)
        : table.stream().anyMatch(each -> Names.resembles(word, each)) ? 0.8 : NONE;
  }

  /** The column is named as the parent's key is, or by the parent's initials. */
  private double byKeyName(Reference from, SchemaKeys.Target target, boolean unexplained) {
    boolean alike = keysOf(target.table()).aliases.isAlike(from.subject(), target.table());
    if (target.key().name().equalsIgnoreCase(from.column().name())) {
      return alike
          ? 0.15
          : from.isMarked()
              ? 0.4
              : Vocabulary.LABELS.containsAll(Names.stems(from.subject()))
                  ? NONE
                  : Names.last(from.subject()).equals("name") ? 0.8 : 0.5;
    }
    return alike
            && unexplained
            && from.isMarked()
            && Names.last(from.subject()).length() <= 2
            && !Keys.isGenerated(from.column())
        ? 0.55
        : NONE;
  }

  /**
   * A name such as {@code object_id} may mean any table, most of all in a narrow one that exists to
   * link.
   */
  private double asAnything(Reference from) {
    boolean inKey = Keys.primary(from.table(), names).contains(from.column().name());
    if (!Vocabulary.ANYTHING.contains(Words.stem(from.subject().get(0)))
        || !from.isIndexed()
        || !(from.isMarked() || (inKey && from.subject().size() == 1))) {
      return NONE;
    }
    return inKey || from.table().columns().size() <= 4 ? 0.55 : isWanted(from.table()) ? 0.7 : NONE;
  }

  /**
   * The text column beside {@code target_id} that says which table is meant, such as {@code
   * target_type}.
   */
  private Optional<Column> kindColumn(Reference from) {
    List<String> subject = from.reading().subject();
    return from.table().columns().stream()
        .filter(
            other -> {
              List<String> words = names.of(other.name());
              return ((words.size() == subject.size() + 1
                          && words.subList(0, subject.size()).equals(subject)
                          && Vocabulary.KINDS.contains(Words.stem(Names.last(words))))
                      || (words.equals(subject)
                          && !other.equals(from.column())
                          && Vocabulary.any(Names.stems(subject), Vocabulary.ANYTHING)))
                  && (KeyType.of(other) == KeyType.TEXT
                      || (KeyType.of(other) == KeyType.INTEGER
                          && Vocabulary.ANYTHING.contains(Words.stem(Names.last(subject))))
                      || !other.labels().isEmpty());
            })
        .findFirst();
  }

  /** A text that is named just as a reference to the table would be may hold its key's digits. */
  private Optional<SchemaKeys.Target> asText(Reference from, Table parent) {
    return keysOf(parent)
        .primary(parent)
        .filter(
            target ->
                from.isMarked()
                    && KeyType.of(from.column()) == KeyType.TEXT
                    && (KeyType.of(target.key()) == KeyType.INTEGER
                        || KeyType.of(target.key()) == KeyType.UUID)
                    && keysOf(parent).aliases.find(from.subject(), from.table()).stream()
                        .anyMatch(
                            match -> match.isSure() && match.table().name().equals(parent.name())))
        .map(target -> target.plus(0.3));
  }

  /**
   * As a last resort, two tables that were asked for may share a rare text, such as a checksum or a
   * login.
   */
  private Optional<Link> namesake(Reference from, Table parent) {
    Column column = from.column();
    return parent
        .column(column.name())
        .filter(
            same ->
                isWanted(from.table())
                    && isWanted(parent)
                    && !from.table().name().equals(parent.name())
                    && KeyType.of(column) == KeyType.TEXT
                    && KeyType.of(same) == KeyType.TEXT
                    && !parent.isUnique(List.of(same.name()))
                    && !from.table().isUnique(List.of(column.name()))
                    && from.keys().spread(column.name()) < 0.15
                    && !Vocabulary.LABELS.containsAll(Names.stems(from.subject())))
        .filter(
            same ->
                from.isIndexed() == Keys.isIndexed(parent, same.name())
                    ? from.table().name().compareTo(parent.name()) > 0
                    : !from.isIndexed())
        .map(
            same ->
                from.to(
                    new SchemaKeys.Target(
                        parent, same, List.of(), Keys.isIndexed(parent, same.name()) ? 1.2 : 2.6),
                    Link.Origin.NAME));
  }

  /**
   * The stem that says who or what is meant: the head of the name, as {@code assigned} is in {@code
   * ticket_assigned_to}.
   */
  private static String role(Reference from) {
    List<String> subject = Names.stems(from.subject());
    return from.column().name().equalsIgnoreCase("uid")
        ? "user"
        : from.reading().head() == 0
            ? subject.get(0)
            : subject.get(
                subject.size() - (subject.size() > 1 && Names.last(subject).equals("to") ? 2 : 1));
  }

  /** Whether the links that a column's name gave name no other table with confidence. */
  static boolean leaveOpen(List<Link> found) {
    return found.stream().allMatch(link -> link.doubt() > 0.25 || link.isSelfReference());
  }
}
