package mcpdb.cli;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mcpdb.domain.catalog.Catalog;
import mcpdb.domain.catalog.CatalogRequest;
import mcpdb.domain.catalog.CatalogRequest.Part;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.mask.Masks;
import mcpdb.domain.mask.Rule;
import mcpdb.domain.text.CloseNames;
import mcpdb.domain.text.Glob;
import mcpdb.domain.text.Texts;
import mcpdb.driver.Family;
import org.jspecify.annotations.Nullable;

/** Finds what each rule matches in one database's unfiltered catalog. */
final class RuleCheck {
  private static final int MOST_NAMED = 20;
  private static final Set<Part> COLUMNS = Set.of(Part.COLUMNS);

  private final Family family;
  private final Function<CatalogRequest, Catalog> reader;
  private @Nullable Catalog whole;

  RuleCheck(Family family, Function<CatalogRequest, Catalog> reader) {
    this.family = family;
    this.reader = reader;
  }

  /** It is read once, when it is first wanted. */
  Catalog catalog() {
    if (whole == null) {
      whole = reader.apply(CatalogRequest.all(Part.COLUMNS));
    }
    return whole;
  }

  List<RuleMatch> match(Masks masks) {
    return Stream.concat(
            masks.masked().stream().map(rule -> match(rule, false)),
            masks.hidden().stream().map(rule -> match(rule, true)))
        .toList();
  }

  private RuleMatch match(Rule rule, boolean hides) {
    Catalog catalog = catalog();
    Set<String> found = new LinkedHashSet<>();
    Set<String> notes = new LinkedHashSet<>();
    if (family == Family.KEY_VALUE) {
      // A group's name stands for keys that a rule may tell apart, so the server does the matching.
      for (String glob : keyGlobs(rule, hides)) {
        Catalog keys =
            glob.equals("*")
                ? catalog
                : reader.apply(
                    new CatalogRequest(hides ? Set.of() : COLUMNS, Set.of(), glob, List.of()));
        found.addAll(matches(rule, hides, keys, name -> keys.qualified(TableName.of(glob))));
        notes.addAll(keys.notes());
        if (!hides && keys.tables().stream().anyMatch(key -> key.kind().contains("vectorset"))) {
          notes.add("the attributes of vector sets were not read");
        }
      }
    } else {
      found.addAll(matches(rule, hides, catalog, catalog::qualified));
      notes.addAll(hides && family == Family.DOCUMENT ? List.of() : catalog.notes());
      Set<TableName> names = exactNames(rule, hides);
      if (found.isEmpty() && !names.isEmpty()) {
        // Listings leave out partitions, system tables and other databases, and sample less.
        Catalog named = reader.apply(CatalogRequest.named(names, COLUMNS));
        found.addAll(matches(rule, hides, named, named::qualified));
      }
    }
    boolean unseenKeys = family == Family.KEY_VALUE && !notes.isEmpty();
    if (family == Family.KEY_VALUE && !hides) {
      notes.add("fields are from a sample of the keys");
    }
    String limits = notes.isEmpty() ? "" : " (" + String.join("; ", notes) + ")";
    if (!found.isEmpty()) {
      return new RuleMatch(
          rule,
          Health.SOUND,
          (hides ? "hides " : "masks ") + Texts.some(found, MOST_NAMED) + limits);
    }
    return new RuleMatch(
        rule,
        unseenKeys ? Health.DOUBTFUL : Health.FAULTY,
        "matches nothing"
            + (limits.isEmpty() ? "" : " that was seen" + limits)
            + "."
            + Texts.part(" ", closest(rule, hides)));
  }

  private List<String> matches(
      Rule rule, boolean hides, Catalog catalog, UnaryOperator<TableName> fullName) {
    List<String> found = new ArrayList<>();
    for (Table table : catalog.tables()) {
      TableName name = fullName.apply(table.name());
      // A rule for every field also covers a value that has none.
      if (hides
          ? rule.names(name)
          : table.columns().isEmpty() && rule.columnsOf(name).contains(new Glob("*"))) {
        found.add(table.name().toString());
      } else if (!hides) {
        table.columns().stream()
            .filter(
                column ->
                    family == Family.SQL
                        ? rule.masksAnyOf(name, column.name())
                        : rule.masks(name, column.name()))
            .forEach(column -> found.add(table.name() + "." + column.name()));
      }
    }
    return found;
  }

  /** Each part of the rule that could be the table's. */
  private static List<String> tableGlobs(Rule rule, boolean hides) {
    String text = rule.text();
    return hides
        ? List.of(text)
        : IntStream.range(0, text.length())
            .filter(i -> text.charAt(i) == '.')
            .mapToObj(i -> text.substring(0, i))
            .toList();
  }

  /** Also without what could be the database's number. */
  private static List<String> keyGlobs(Rule rule, boolean hides) {
    return tableGlobs(rule, hides).stream()
        .flatMap(glob -> Stream.of(glob, glob.replaceFirst("^[\\d*?]+\\.", "")))
        .distinct()
        .toList();
  }

  private static Set<TableName> exactNames(Rule rule, boolean hides) {
    Set<TableName> names = new LinkedHashSet<>();
    for (String glob : tableGlobs(rule, hides)) {
      if (!glob.contains("*") && !glob.contains("?")) {
        int dot = glob.indexOf('.');
        names.add(new TableName(glob.substring(0, Math.max(0, dot)), glob.substring(dot + 1)));
      }
    }
    return names;
  }

  /** A column is looked for in the tables that the rule names, or else in those closest to it. */
  private String closest(Rule rule, boolean hides) {
    Catalog catalog = catalog();
    List<String> tables = catalog.tables().stream().map(table -> table.name().toString()).toList();
    if (hides) {
      return CloseNames.hintOrAll(rule.text().replace("*", ""), tables);
    }
    List<Table> meant =
        catalog.tables().stream()
            .filter(table -> !rule.columnsOf(catalog.qualified(table.name())).isEmpty())
            .toList();
    String wanted = rule.text().substring(0, rule.text().lastIndexOf('.'));
    if (meant.isEmpty()) {
      List<String> close = CloseNames.closest(wanted, tables);
      meant =
          catalog.tables().stream()
              .filter(table -> close.isEmpty() || close.contains(table.name().toString()))
              .toList();
    }
    return CloseNames.hintOrAll(
        rule.text().replace("*", ""),
        meant.stream()
            .flatMap(
                table -> table.columns().stream().map(column -> table.name() + "." + column.name()))
            .toList());
  }
}
