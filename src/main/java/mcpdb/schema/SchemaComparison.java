package mcpdb.schema;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import mcpdb.domain.catalog.Catalog;
import mcpdb.domain.catalog.Column;
import mcpdb.domain.catalog.ForeignKey;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.text.Texts;

/**
 * Lists what differs between two catalogs, A and B. Column order and the names of indexes and
 * constraints are no differences.
 */
public final class SchemaComparison {
  /** What can be compared. */
  public enum Depth {
    EVERYTHING,
    /** Everything but columns, which a document store only samples. */
    WITHOUT_COLUMNS,
    /** Names, in any letter case, and nullability: all that means the same on two SQL engines. */
    NAMES_AND_NULLABILITY
  }

  private static final int CONTEXT = 30;
  private static final int LONGEST_VALUE = 160;

  /**
   * MariaDB and older MySQL print one, and it changes nothing. {@code tinyint(1)} means a boolean.
   */
  private static final Pattern DISPLAY_WIDTH =
      Pattern.compile("^(?!tinyint\\(1\\))((?:tiny|small|medium|big)?int)\\(\\d+\\)(?!.*zerofill)");

  private final Depth depth;
  private final TableText text = new TableText(name -> name);
  private final List<String> lines = new ArrayList<>();

  private SchemaComparison(Depth depth) {
    this.depth = depth;
  }

  /** One line for each difference among the tables that match the glob. */
  public static List<String> differences(Catalog a, Catalog b, String pattern, Depth depth) {
    SchemaComparison comparison = new SchemaComparison(depth);
    Map<TableName, List<ForeignKey>> keysOfA = a.foreignKeysByTable();
    Map<TableName, List<ForeignKey>> keysOfB = b.foreignKeysByTable();
    comparison.pair(
        "",
        TableNames.filter(a, pattern),
        TableNames.filter(b, pattern),
        table -> table.name().toString(),
        table -> table.kind() + " " + table.name(),
        (first, second) ->
            comparison.tables(
                first,
                keysOfA.getOrDefault(first.name(), List.of()),
                second,
                keysOfB.getOrDefault(second.name(), List.of())));
    return comparison.lines;
  }

  private void tables(Table a, List<ForeignKey> keysOfA, Table b, List<ForeignKey> keysOfB) {
    String prefix = a.name() + ": ";
    if (depth != Depth.WITHOUT_COLUMNS) {
      pair(
          prefix,
          a.columns(),
          b.columns(),
          Column::name,
          column -> "column " + column.name() + " " + text.column(column),
          (first, second) -> columns(prefix, first, second));
    }
    if (depth == Depth.NAMES_AND_NULLABILITY) {
      return;
    }
    values(prefix + "kind", a.kind(), b.kind());
    pair(
        prefix,
        rules(a, keysOfA),
        rules(b, keysOfB),
        rule -> rule,
        rule -> rule,
        (first, second) -> {});
    Stream.concat(a.properties().keySet().stream(), b.properties().keySet().stream())
        .distinct()
        .forEach(
            name ->
                values(
                    prefix + name,
                    a.properties().getOrDefault(name, "(none)"),
                    b.properties().getOrDefault(name, "(none)")));
  }

  private void columns(String prefix, Column a, Column b) {
    Function<Column, String> shown =
        depth == Depth.EVERYTHING
            ? column -> DISPLAY_WIDTH.matcher(text.column(column)).replaceFirst("$1")
            : column -> column.nullable() ? "nullable" : "not null";
    values(prefix + "column " + a.name(), shown.apply(a), shown.apply(b));
  }

  private List<String> rules(Table table, List<ForeignKey> keys) {
    return Stream.of(
            table.indexes().stream().map(index -> text.index(table, index, false)),
            keys.stream().map(text::foreignKey),
            table.checks().stream().map(check -> "check " + check))
        .flatMap(each -> each)
        .toList();
  }

  /**
   * Reports what has no partner, and hands on the pairs. Equal keys pair off one by one, so a
   * second copy of an index shows.
   */
  private <T> void pair(
      String prefix,
      List<T> a,
      List<T> b,
      Function<T, String> key,
      Function<T, String> shown,
      BiConsumer<T, T> both) {
    Function<T, String> folded =
        depth == Depth.NAMES_AND_NULLABILITY
            ? key.andThen(name -> name.toLowerCase(Locale.ROOT))
            : key;
    Map<String, Deque<T>> unpaired = new LinkedHashMap<>();
    b.forEach(
        item ->
            unpaired.computeIfAbsent(folded.apply(item), same -> new ArrayDeque<>(1)).add(item));
    for (T item : a) {
      Deque<T> partners = unpaired.get(folded.apply(item));
      if (partners == null || partners.isEmpty()) {
        lines.add(prefix + "only in A: " + shown.apply(item));
      } else {
        both.accept(item, partners.remove());
      }
    }
    unpaired
        .values()
        .forEach(
            rest -> rest.forEach(item -> lines.add(prefix + "only in B: " + shown.apply(item))));
  }

  /**
   * Long values, such as a view's definition, are shown from just before their first difference.
   */
  private void values(String subject, String a, String b) {
    int first = Arrays.mismatch(a.toCharArray(), b.toCharArray());
    if (first >= 0) {
      int from =
          Math.max(a.length(), b.length()) > LONGEST_VALUE
              ? Texts.boundary(a, Math.max(0, first - CONTEXT))
              : 0;
      lines.add(subject + ": A " + excerpt(a, from) + " | B " + excerpt(b, from));
    }
  }

  private static String excerpt(String value, int from) {
    return (from > 0 ? "…" : "") + Texts.brief(value.substring(from), LONGEST_VALUE);
  }
}
