package mcpdb.schema.join;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingDouble;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mcpdb.domain.catalog.Column;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.text.Words;

/**
 * One schema's tables as things to refer to: by their own names, by their keys' names, and as its
 * known keys do.
 */
final class SchemaKeys {
  private static final int MOST_NAMESAKES = 12;

  /**
   * A key that a column may refer to.
   *
   * @param scope the other columns of a composite key
   */
  record Target(Table table, Column key, List<String> scope, double doubt) {
    Target plus(double more) {
      return new Target(table, key, scope, doubt + more);
    }
  }

  final TableAliases aliases;
  final Convention convention;
  final Precedents precedents;
  private final Comments comments;
  private final Names names;
  private final Map<String, Integer> columnNames = new HashMap<>();
  private final int size;
  private final Map<String, Boolean> explicable = new HashMap<>();
  private final Optional<Table> people;
  private final Map<TableName, Target> primary = new HashMap<>();
  private final Map<String, List<Target>> byKeyName = new HashMap<>();

  SchemaKeys(List<Table> tables, Names names, Runnable checkActive) {
    this.names = names;
    List<Table> stored = tables.stream().filter(table -> !table.isView()).toList();
    aliases = new TableAliases(stored, names, checkActive);
    convention = new Convention(stored, aliases, names, checkActive);
    precedents = new Precedents(convention);
    comments = new Comments(stored, aliases, names);
    size = stored.size();
    people =
        Stream.of("user", "member")
            .flatMap(
                word -> stored.stream().filter(table -> aliases.core(table).equals(List.of(word))))
            .findFirst();
    for (Table table : stored) {
      checkActive.run();
      table.columns().forEach(column -> columnNames.merge(column.name(), 1, Integer::sum));
      ownKey(table).ifPresent(target -> primary.put(table.name(), target));
      Keys.single(table)
          .filter(key -> !isBorrowed(table, key) && Keys.primary(table, names).contains(key.name()))
          .forEach(key -> register(key, new Target(table, key, List.of(), 0)));
    }
    primary.values().stream()
        .filter(target -> !target.scope().isEmpty())
        .forEach(target -> register(target.key(), target));
    stored.forEach(table -> precedents.learnFromDetail(table, aliases));
  }

  /** The share of the other tables that have a column of this name. */
  double spread(String column) {
    return (columnNames.getOrDefault(column, 1) - 1) / (size + 10.0);
  }

  /** The keys of the tables that a column's comment names. */
  List<Target> byComment(Column column, Table from) {
    return column.comment().isEmpty()
        ? List.of()
        : comments.named(column, from).stream()
            .filter(match -> !match.table().name().equals(from.name()))
            .flatMap(
                match -> primary(match.table()).map(target -> target.plus(match.doubt())).stream())
            .toList();
  }

  private void register(Column key, Target target) {
    Convention.Reading reading = convention.read(key.name());
    if (!reading.subject().isEmpty()
        && !Vocabulary.LABELS.contains(Words.stem(key.name().toLowerCase(Locale.ROOT)))) {
      byKeyName.computeIfAbsent(reading.spelling(), same -> new ArrayList<>()).add(target);
    }
  }

  /** The column of the primary key that is the table's own, and not another table's. */
  private Optional<Target> ownKey(Table table) {
    List<Column> key =
        Keys.primary(table, names).stream().flatMap(name -> table.column(name).stream()).toList();
    List<Column> own =
        key.size() == 1 ? key : key.stream().filter(column -> !isBorrowed(table, column)).toList();
    // Pairs of a name and a value describe another table's rows, and nothing refers to them.
    if (own.size() > 1
        && own.stream()
            .anyMatch(
                column ->
                    Vocabulary.LABELS.contains(Words.stem(column.name()))
                        && KeyType.of(column) == KeyType.TEXT)
        && table.column("value").isPresent()) {
      return Optional.empty();
    }
    return own.stream()
        .filter(column -> isNamedAfter(table, column))
        .findFirst()
        .or(
            () ->
                own.stream()
                    .filter(
                        column ->
                            own.size() == 1
                                || Keys.isGenerated(column)
                                || aliases.isAlike(convention.read(column.name()).subject(), table))
                    .findFirst())
        .map(
            column ->
                new Target(
                    table,
                    column,
                    key.stream()
                        .map(Column::name)
                        .filter(name -> !name.equals(column.name()))
                        .toList(),
                    key.size() == 1 && !isBorrowed(table, column) ? 0 : 0.1));
  }

  private boolean isNamedAfter(Table table, Column column) {
    List<String> subject = convention.read(column.name()).subject();
    return subject.isEmpty()
        || aliases.find(subject, table).stream()
            .anyMatch(match -> match.table().name().equals(table.name()));
  }

  /** Whether a key column is named after another table, as {@code profile.user_id} is. */
  private boolean isBorrowed(Table table, Column column) {
    List<String> subject = convention.read(column.name()).subject();
    return !subject.isEmpty()
        && !(Keys.isGenerated(column) && table.isUnique(List.of(column.name())))
        && aliases.find(subject, table).stream()
            .min(comparingDouble(TableAliases.Match::doubt))
            .filter(match -> match.doubt() < 0.35 && !match.table().name().equals(table.name()))
            .isPresent();
  }

  Optional<Target> primary(Table table) {
    return Optional.ofNullable(primary.get(table.name()));
  }

  /** The keys that a column of {@code from} with these words in its name may refer to. */
  List<Target> named(List<String> subject, String marker, Table from) {
    List<Target> found = new ArrayList<>();
    for (TableAliases.Match match : aliases.find(subject, from)) {
      Table table = match.table();
      Optional<Target> marked =
          table.columns().stream()
              .filter(
                  key ->
                      !marker.isEmpty()
                          && !marker.equals("id")
                          && (names.of(key.name()).equals(List.of(marker))
                              || (Names.last(names.of(key.name())).equals(marker)
                                  && (table.isUnique(List.of(key.name()))
                                      || Vocabulary.CODES.contains(marker))
                                  && isNamedAfter(table, key))))
              .findFirst()
              .map(key -> new Target(table, key, List.of(), 0));
      marked
          .filter(target -> primary(table).filter(own -> own.key().equals(target.key())).isEmpty())
          .or(() -> primary(table))
          .ifPresent(target -> found.add(target.plus(match.doubt())));
      // Where the primary key has another type, a unique code may be meant.
      Keys.single(table)
          .filter(key -> KeyType.of(key) != KeyType.INTEGER)
          .forEach(
              key ->
                  found.add(
                      new Target(
                          table,
                          key,
                          List.of(),
                          match.doubt() + (looksLikeAKey(key) ? 0.2 : 0.35))));
    }
    String spelling = new Convention.Reading(subject, marker, 0).spelling();
    List<Target> namesakes = byKeyName.getOrDefault(spelling, List.of());
    if (namesakes.size() <= MOST_NAMESAKES) {
      long generated = namesakes.stream().filter(target -> Keys.isGenerated(target.key())).count();
      for (Target target : namesakes) {
        boolean alike = aliases.isAlike(subject, target.table());
        double rivals =
            generated > 0 && !Keys.isGenerated(target.key())
                ? 0.4
                : 0.12 * Math.log(generated > 0 ? (double) generated : namesakes.size());
        // All parts of a composite key under their own names are no accident.
        boolean whole =
            marker.isEmpty()
                && !target.scope().isEmpty()
                && target.scope().stream().allMatch(name -> from.column(name).isPresent());
        found.add(
            target.plus(
                whole
                    ? -0.4
                    : (alike
                            ? 0.08
                            : marker.isEmpty()
                                ? (from.isUnique(List.of(target.key().name())) ? 1 : 0.45)
                                : 0.25)
                        + rivals
                        + 0.03 * unshared(target.table(), from)));
      }
    }
    precedents.forEach(
        spelling,
        (table, doubt) ->
            Optional.ofNullable(primary.get(table))
                .ifPresent(target -> found.add(target.plus(doubt))));
    return found;
  }

  /** The words of a table's name that another's lacks. */
  private long unshared(Table table, Table from) {
    List<String> context = names.stems(from);
    return aliases.core(table).stream().filter(word -> !context.contains(word)).count();
  }

  /**
   * The indexed column that is named by a table and then by itself, as in {@code currency_code}.
   */
  List<Target> byUniqueColumn(List<String> words, Table from) {
    return words.size() < 2
        ? List.of()
        : aliases.find(words.subList(0, words.size() - 1), from).stream()
            .filter(match -> !match.table().name().equals(from.name()))
            .flatMap(
                match ->
                    match.table().columns().stream()
                        .filter(
                            key ->
                                KeyType.of(key) == KeyType.TEXT
                                    && Keys.isIndexed(match.table(), key.name())
                                    && Names.last(names.of(key.name())).equals(Names.last(words)))
                        .map(
                            key ->
                                new Target(
                                    match.table(),
                                    key,
                                    List.of(),
                                    match.table().isUnique(List.of(key.name()))
                                        ? match.doubt() + 0.3
                                        : 4 * match.doubt() + 0.4)))
            .toList();
  }

  /** The table's primary key, or else a unique column, that has the column's type. */
  Optional<Target> fitting(Table table, Column column, boolean anyUnique) {
    return Stream.concat(
            primary(table).stream(),
            Keys.single(table)
                .filter(key -> anyUnique || KeyType.of(key).isUniversal())
                .map(key -> new Target(table, key, List.of(), 0.3))
                .sorted(comparing(target -> !looksLikeAKey(target.key()))))
        .filter(target -> KeyType.of(column).canReferTo(KeyType.of(target.key())))
        .findFirst();
  }

  Optional<Table> people() {
    return people;
  }

  private boolean looksLikeAKey(Column column) {
    return Names.last(names.of(column.name())).matches(".*(id|key|code)");
  }

  /**
   * Whether any run of a column's words names something here. Most columns fail this, and many
   * share their name.
   */
  boolean mayExplain(String column) {
    return explicable.computeIfAbsent(
        column,
        name -> {
          List<String> words = convention.read(name).subject();
          return Vocabulary.any(Names.stems(words), Vocabulary.ANCESTORS)
              || IntStream.range(0, words.size())
                  .filter(start -> !Character.isDigit(words.get(start).charAt(0)))
                  .boxed()
                  .flatMap(
                      start ->
                          IntStream.rangeClosed(start + 1, words.size())
                              .mapToObj(end -> words.subList(start, end)))
                  .flatMap(run -> Names.spellings(run).stream())
                  .anyMatch(
                      spelling ->
                          aliases.knows(spelling)
                              || Stream.of(spelling, spelling + " ")
                                  .anyMatch(
                                      key -> byKeyName.containsKey(key) || precedents.knows(key)));
        });
  }

  /**
   * A second key of the same name, which starts with its own table's, as {@code host_object_id}
   * does in {@code hosts}.
   */
  List<Target> bySecondKey(Column column, Table from) {
    List<String> subject = convention.read(column.name()).subject();
    return IntStream.range(1, subject.size())
        .boxed()
        .flatMap(end -> aliases.find(subject.subList(0, end), from).stream())
        .filter(match -> match.isSure() && !match.table().name().equals(from.name()))
        .flatMap(
            match ->
                match
                    .table()
                    .column(column.name())
                    .filter(key -> Keys.endsAUniqueKey(match.table(), key.name()))
                    .map(key -> new Target(match.table(), key, List.of(), match.doubt()))
                    .stream())
        .toList();
  }

  /** Whether one of a table's columns is named after the other table. */
  boolean hasColumnFor(Table table, Table other) {
    return table.columns().stream()
        .map(column -> convention.read(column.name()).subject())
        .anyMatch(subject -> !subject.isEmpty() && aliases.isAlike(subject, other));
  }
}
