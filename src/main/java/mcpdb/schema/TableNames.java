package mcpdb.schema;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import mcpdb.domain.catalog.Catalog;
import mcpdb.domain.catalog.SchemaObject;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.text.Glob;

/**
 * Resolves names as people and models write them: qualified or not, quoted in any dialect, in any
 * letter case.
 */
public final class TableNames {
  private static final String PART =
      "(\"(?:[^\"]|\"\")++\"|`(?:[^`]|``)++`|\\[(?:[^]]|]])++]|[^.\"`\\[]++)";
  private static final Pattern QUOTED = Pattern.compile("(?:" + PART + "\\.)?" + PART);
  private static final int MAX_LENGTH = 1000;

  private final String defaultSchema;
  private final Map<String, List<Table>> byFoldedName = new HashMap<>();

  public TableNames(Catalog catalog) {
    defaultSchema = catalog.defaultSchema();
    for (Table table : catalog.tables()) {
      byFoldedName.computeIfAbsent(fold(table.name().name()), name -> new ArrayList<>()).add(table);
    }
  }

  /** The names that a text can stand for, the most literal first. */
  public static List<TableName> readings(String text) {

    Matcher parts = QUOTED.matcher(text.strip());
    if (text.length() <= MAX_LENGTH && parts.matches()) {
      TableName parsed =
          new TableName(
              parts.group(1) == null ? "" : unquote(parts.group(1)), unquote(parts.group(2)));
      // A table whose own name holds a dot is printed in quotes, so the bare text means
      // schema.table first.
      return parsed.schema().isEmpty()
          ? Stream.of(TableName.of(text), parsed).distinct().toList()
          : List.of(parsed, TableName.of(text));
    }
    return List.of(TableName.of(text));
  }

  private static String unquote(String part) {
    String close = part.substring(part.length() - 1);
    return "\"`[".contains(part.substring(0, 1))
        ? part.substring(1, part.length() - 1).replace(close + close, close)
        : part.strip();
  }

  /**
   * A name for a CSV cell: quoted only where it could be misread, since CSV doubles every quote.
   */
  public static String listed(TableName name, UnaryOperator<String> quote) {
    return name.render(
        part ->
            part.chars().anyMatch(c -> ".\"`[".indexOf(c) >= 0) || !part.equals(part.strip())
                ? quote.apply(part)
                : part);
  }

  /** The tables whose bare or qualified name matches the glob; all of them if it is empty. */
  public static List<Table> filter(Catalog catalog, String pattern) {
    return catalog.tables().stream()
        .filter(table -> matches(table.name(), catalog, pattern))
        .toList();
  }

  static boolean matches(TableName name, Catalog catalog, String pattern) {
    Glob glob = new Glob(pattern);
    return pattern.isEmpty()
        || glob.matches(name.name())
        || glob.matches(name.toString())
        || (pattern.contains(".") && glob.matches(catalog.qualified(name).toString()));
  }

  /**
   * The routines and other objects that a text names, with or without arguments: those in the named
   * or default schema, or else those in any.
   */
  public static List<SchemaObject> objects(Catalog catalog, String text) {
    TableName wanted =
        readings(withoutArguments(text)).stream()
            .reduce((first, parsed) -> first.schema().isEmpty() ? parsed : first)
            .orElseThrow();
    List<SchemaObject> named =
        catalog.objects().stream()
            .filter(object -> object.name().name().equalsIgnoreCase(wanted.name()))
            .toList();
    List<SchemaObject> placed =
        named.stream()
            .filter(
                object ->
                    catalog
                        .qualified(object.name())
                        .schema()
                        .equalsIgnoreCase(catalog.qualified(wanted).schema()))
            .toList();
    return placed.isEmpty() && wanted.schema().isEmpty() ? named : placed;
  }

  public static String withoutArguments(String text) {
    int open = text.indexOf('(');
    return open > 0 && text.endsWith(")") ? text.substring(0, open).strip() : text;
  }

  public Optional<Table> exactly(String text) {
    return readings(text).stream()
        .flatMap(name -> named(name, String::equals, false).stream())
        .findFirst();
  }

  /**
   * The best matches: exact, else in another letter case, else in another schema. More than one
   * means that the text is ambiguous.
   */
  public List<Table> matching(String text) {
    return best(readings(text));
  }

  public List<Table> matching(TableName name) {
    return best(List.of(name));
  }

  private List<Table> best(List<TableName> readings) {
    for (boolean anySchema : new boolean[] {false, true}) {
      for (BiPredicate<String, String> same :
          List.<BiPredicate<String, String>>of(String::equals, String::equalsIgnoreCase)) {
        for (TableName name : readings) {
          List<Table> found = named(name, same, anySchema);
          if (!found.isEmpty()) {
            return found;
          }
        }
      }
    }
    return List.of();
  }

  private List<Table> named(TableName name, BiPredicate<String, String> same, boolean anySchema) {
    return byFoldedName.getOrDefault(fold(name.name()), List.of()).stream()
        .filter(
            table -> {
              String schema = table.name().schema();
              boolean inSchema =
                  name.schema().isEmpty()
                      ? anySchema || schema.isEmpty()
                      : same.test(schema.isEmpty() ? defaultSchema : schema, name.schema());
              return inSchema && same.test(table.name().name(), name.name());
            })
        .toList();
  }

  private static String fold(String name) {
    return name.toLowerCase(Locale.ROOT);
  }
}
