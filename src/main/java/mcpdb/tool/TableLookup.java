package mcpdb.tool;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mcpdb.connection.LeasedDriver;
import mcpdb.domain.catalog.Catalog;
import mcpdb.domain.catalog.CatalogRequest;
import mcpdb.domain.catalog.SchemaObject;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.text.Texts;
import mcpdb.driver.Family;
import mcpdb.schema.TableNames;

/** Finds the tables that a tool's arguments name. */
public final class TableLookup {
  public static final int MAX_TABLES = 100;
  private static final int MOST_SPELLINGS = 4;
  private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}_$]++");

  /** The tables that were found, in the order asked for, and why each of the others was not. */
  public record Found(Catalog catalog, List<Table> tables, List<String> problems) {
    /** The tables, if all were found. */
    public List<Table> all() {
      if (!problems.isEmpty()) {
        throw ToolException.notFound(String.join("\n", problems));
      }
      return tables;
    }
  }

  private TableLookup() {}

  /** Exact names cost one small catalog read; only the others need the list of all tables. */
  public static Found find(LeasedDriver db, List<String> texts, Set<CatalogRequest.Part> parts) {
    checkCount(texts);
    boolean objects =
        parts.contains(CatalogRequest.Part.OBJECTS) && db.engine().family() == Family.SQL;
    Catalog guessed =
        db.catalog(
            CatalogRequest.named(
                texts.stream()
                    .flatMap(
                        text ->
                            objects
                                ? Stream.of(text, TableNames.withoutArguments(text))
                                : Stream.of(text))
                    .flatMap(text -> TableNames.readings(text).stream())
                    .toList(),
                parts));
    TableNames guesses = new TableNames(guessed);
    List<Table> exact = texts.stream().flatMap(text -> guesses.exactly(text).stream()).toList();
    List<SchemaObject> named =
        texts.stream()
            .flatMap(text -> TableNames.objects(guessed, text).stream())
            .distinct()
            .toList();
    if (texts.stream()
        .allMatch(
            text ->
                guesses.exactly(text).isPresent()
                    || (guesses.matching(text).isEmpty()
                        && TableNames.objects(guessed, text).stream()
                            .anyMatch(
                                object ->
                                    object
                                        .name()
                                        .toString()
                                        .equals(TableNames.withoutArguments(text)))))) {
      return new Found(guessed.withObjects(named), exact, List.of());
    }
    // A Redis key is found by name, but is listed only as part of a group.
    Map<TableName, Table> known = new LinkedHashMap<>();
    Catalog listed = db.catalog(CatalogRequest.NAMES);
    Stream.concat(listed.tables().stream(), exact.stream())
        .forEach(table -> known.put(table.name(), table));
    Catalog all =
        new Catalog(
            listed.defaultSchema(),
            List.copyOf(known.values()),
            List.of(),
            List.of(),
            named,
            guessed.gaps());
    TableNames everyName = new TableNames(all);
    List<String> ofTables =
        texts.stream()
            .filter(
                text ->
                    !everyName.matching(text).isEmpty()
                        || TableNames.objects(guessed, text).isEmpty())
            .toList();
    Found found =
        ofTables.isEmpty() ? new Found(all, List.of(), List.of()) : within(all, ofTables, db);
    if (found.tables().isEmpty() || parts.isEmpty()) {
      return found;
    }
    List<TableName> names = found.tables().stream().map(Table::name).toList();
    Catalog detailed = db.catalog(CatalogRequest.named(names, parts));
    return new Found(
        detailed.withObjects(named),
        names.stream()
            .flatMap(name -> detailed.tables().stream().filter(table -> table.name().equals(name)))
            .toList(),
        found.problems());
  }

  /** The tables behind the names that {@code statement} uses for tables. */
  public static Map<TableName, Table> each(
      LeasedDriver db,
      Collection<TableName> names,
      String statement,
      Set<CatalogRequest.Part> parts) {
    Map<TableName, Table> found = asWritten(db, names, statement, parts);
    if (found.keySet().containsAll(names)) {
      return found;
    }
    List<TableName> real =
        match(names, db.catalog(CatalogRequest.NAMES)).values().stream().map(Table::name).toList();
    return real.size() <= found.size()
        ? found
        : match(names, db.catalog(CatalogRequest.named(real, parts)));
  }

  /**
   * In one read. The lexer has put unquoted names in lower case, which not every engine does, so
   * the statement's own spelling is asked for too. That comes first, since MariaDB looks up only
   * the first of two that differ in case.
   */
  static Map<TableName, Table> asWritten(
      LeasedDriver db,
      Collection<TableName> names,
      String statement,
      Set<CatalogRequest.Part> parts) {
    if (names.isEmpty()) {
      return Map.of();
    }
    Map<String, Set<String>> written =
        WORD.matcher(statement)
            .results()
            .map(MatchResult::group)
            .collect(
                Collectors.groupingBy(word -> word.toLowerCase(Locale.ROOT), Collectors.toSet()));
    Function<String, Stream<String>> spellings =
        word ->
            Stream.concat(
                written.getOrDefault(word, Set.of()).stream().limit(MOST_SPELLINGS),
                Stream.of(word));
    return match(
        names,
        db.catalog(
            CatalogRequest.named(
                names.stream()
                    .flatMap(
                        name ->
                            spellings
                                .apply(name.schema())
                                .flatMap(
                                    schema ->
                                        spellings
                                            .apply(name.name())
                                            .map(own -> new TableName(schema, own))))
                    .toList(),
                parts)));
  }

  private static Map<TableName, Table> match(Collection<TableName> names, Catalog catalog) {
    TableNames known = new TableNames(catalog);
    Map<TableName, Table> found = new LinkedHashMap<>();
    for (TableName name : names) {
      List<Table> matches = known.matching(name);
      if (matches.size() == 1) {
        found.put(name, matches.get(0));
      }
    }
    return found;
  }

  /** Looks the names up in a catalog that holds every table. */
  public static Found within(Catalog catalog, List<String> texts, LeasedDriver db) {
    checkCount(texts);
    TableNames names = new TableNames(catalog);
    List<Table> tables = new ArrayList<>();
    List<String> problems = new ArrayList<>();
    for (String text : texts) {
      List<Table> matches = names.matching(text);
      if (matches.size() == 1) {
        tables.add(matches.get(0));
      } else if (matches.isEmpty()) {
        problems.add(
            "nothing in "
                + db.label()
                + " is named "
                + text
                + ". "
                + NameHints.tables(text, catalog, db));
      } else {
        problems.add(
            text
                + " could be any of "
                + Texts.some(
                    matches.stream().map(table -> table.name().render(db.driver()::quote)).toList(),
                    20)
                + ". Name one exactly.");
      }
    }
    return new Found(catalog, tables, problems);
  }

  private static void checkCount(List<String> texts) {
    if (texts.isEmpty() || texts.size() > MAX_TABLES || texts.stream().anyMatch(String::isBlank)) {
      throw ToolException.invalid("tables takes from 1 to " + MAX_TABLES + " names.");
    }
  }
}
