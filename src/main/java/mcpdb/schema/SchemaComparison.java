package mcpdb.schema;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import mcpdb.domain.catalog.Catalog;
import mcpdb.domain.catalog.Column;
import mcpdb.domain.catalog.ForeignKey;
import mcpdb.domain.catalog.Gap;
import mcpdb.domain.catalog.SchemaObject;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.text.Texts;
import mcpdb.json.Json;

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

  /** Stands in the catalog for a text that the account could not read. */
  private static final Pattern UNREAD =
      Pattern.compile("\\((hidden[:)]|unreadable while|locked (expression|condition) of)");

  /** No reply shows more. Later differences are only counted. */
  private static final int MOST_CHARACTERS = 4_000_000;

  /**
   * What a comparison found.
   *
   * @param differences a line for each
   * @param notCompared what either side holds, or may hold, that the lines do not speak for
   */
  public record Result(List<String> differences, List<String> notCompared) {}

  private final Depth depth;
  private final List<Gap> gapsOfA;
  private final List<Gap> gapsOfB;
  private final Runnable checkActive;
  private final TableText text = new TableText(name -> name);
  private final List<String> lines = new ArrayList<>();
  private final Set<String> unread = new LinkedHashSet<>();
  private long characters;

  private SchemaComparison(Depth depth, Catalog a, Catalog b, Runnable checkActive) {
    this.depth = depth;
    this.gapsOfA = a.gaps();
    this.gapsOfB = b.gaps();
    this.checkActive = checkActive;
  }

  /**
   * Compares the tables and other objects that match the glob. {@code checkActive} throws to stop
   * it.
   */
  public static Result of(Catalog a, Catalog b, String pattern, Depth depth, Runnable checkActive) {
    SchemaComparison comparison = new SchemaComparison(depth, a, b, checkActive);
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
    comparison.objects(objects(a, pattern), objects(b, pattern));
    return new Result(comparison.lines, comparison.notCompared());
  }

  private static List<SchemaObject> objects(Catalog catalog, String pattern) {
    return catalog.objects().stream()
        .filter(object -> TableNames.matches(object.name(), catalog, pattern))
        .toList();
  }

  private void objects(List<SchemaObject> a, List<SchemaObject> b) {
    pair(
        "",
        a,
        b,
        text::title,
        object ->
            text.title(object) + Texts.part(" ", Texts.brief(object.summary(), LONGEST_VALUE)),
        (first, second) -> {
          values(text.title(first), first.summary(), second.summary());
          values(
              text.title(first),
              first.definition().replace("\r\n", "\n"),
              second.definition().replace("\r\n", "\n"));
        });
  }

  private List<String> notCompared() {
    List<String> all = new ArrayList<>();
    for (Gap gap : Stream.concat(gapsOfA.stream(), gapsOfB.stream()).distinct().toList()) {
      String who =
          !gapsOfB.contains(gap)
              ? "A's account lacks "
              : gapsOfA.contains(gap) ? "both accounts lack " : "B's account lacks ";
      all.add(gap.subject() + (gap.right().isEmpty() ? "" : " (" + who + gap.right() + ")"));
    }
    if (!unread.isEmpty()) {
      all.add("what is hidden or locked (" + Texts.some(unread, 3) + ")");
    }
    return all;
  }

  private void report(String line) {
    characters += line.length();
    lines.add(characters < MOST_CHARACTERS ? line : "…");
  }

  /** What one side lacks is no difference if that side's account could not have seen it. */
  private void onlyIn(boolean a, String prefix, String shown) {
    if ((a ? gapsOfB : gapsOfA).stream().noneMatch(gap -> gap.covers(shown))) {
      report(prefix + (a ? "only in A: " : "only in B: ") + shown);
    }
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
    List<String> rulesOfA = rules(a, keysOfA);
    List<String> rulesOfB = rules(b, keysOfB);
    for (String kind : List.of("check ", "index ", "unique ")) {
      Predicate<String> same = rule -> rule.startsWith(kind);
      // An unread rule could be any of its kind on the other side.
      if (Stream.concat(rulesOfA.stream(), rulesOfB.stream())
          .anyMatch(same.and(UNREAD.asPredicate()))) {
        unread.add(prefix + kind.strip());
        rulesOfA = rulesOfA.stream().filter(same.negate()).toList();
        rulesOfB = rulesOfB.stream().filter(same.negate()).toList();
      }
    }
    if (Stream.concat(rulesOfA.stream(), rulesOfB.stream())
        .anyMatch(rule -> rule.endsWith("on delete unknown"))) {
      unread.add("actions of foreign keys");
      rulesOfA = withoutActions(rulesOfA);
      rulesOfB = withoutActions(rulesOfB);
    }
    pair(prefix, rulesOfA, rulesOfB, rule -> rule, rule -> rule, (first, second) -> {});
    pair(
        prefix,
        List.copyOf(a.properties().entrySet()),
        List.copyOf(b.properties().entrySet()),
        Map.Entry::getKey,
        property -> property.getKey() + ": " + Texts.brief(property.getValue(), LONGEST_VALUE),
        (first, second) -> values(prefix + first.getKey(), first.getValue(), second.getValue()));
  }

  private static List<String> withoutActions(List<String> rules) {
    return rules.stream()
        .map(
            rule ->
                rule.startsWith("foreign key")
                    ? rule.replaceFirst(" on (delete|update) .*", "")
                    : rule)
        .toList();
  }

  private void columns(String prefix, Column a, Column b) {
    if (a.equals(b) && a.defaultValue().isEmpty() && a.extra().isEmpty()) {
      return;
    }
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
      checkActive.run();
      Deque<T> partners = unpaired.get(folded.apply(item));
      if (partners == null || partners.isEmpty()) {
        onlyIn(true, prefix, shown.apply(item));
      } else {
        both.accept(item, partners.remove());
      }
    }
    unpaired
        .values()
        .forEach(rest -> rest.forEach(item -> onlyIn(false, prefix, shown.apply(item))));
  }

  /**
   * Long values, such as a view's definition, are shown from just before their first difference.
   */
  private void values(String subject, String a, String b) {
    int first = Arrays.mismatch(a.toCharArray(), b.toCharArray());
    boolean unreadInA = UNREAD.matcher(a).find();
    boolean unreadInB = UNREAD.matcher(b).find();
    if (unreadInA != unreadInB || (unreadInA && first < 0)) {
      unread.add(subject);
    } else if (first >= 0) {
      int from =
          Math.max(a.length(), b.length()) > LONGEST_VALUE
              ? Texts.boundary(a, Math.max(0, first - CONTEXT))
              : 0;
      boolean inSpace = differsInSpace(a, b, first);
      report(subject + ": A " + excerpt(a, from, inSpace) + " | B " + excerpt(b, from, inSpace));
    }
  }

  /** Whether closing up white space would hide the difference that starts here. */
  private static boolean differsInSpace(String a, String b, int first) {
    boolean afterSpace = first > 0 && Character.isWhitespace(a.charAt(first - 1));
    long spaced =
        Stream.of(a, b)
            .filter(value -> first < value.length() && Character.isWhitespace(value.charAt(first)))
            .count();
    return spaced == 2 || (spaced == 1 && afterSpace) || a.strip().equals(b.strip());
  }

  /**
   * Where the amount or kind of white space is the difference, it is kept, in quotes and with
   * escapes.
   */
  private static String excerpt(String value, int from, boolean inSpace) {
    String rest = value.substring(from);
    return (from > 0 ? "…" : "")
        + (inSpace
            ? Json.write(Texts.shorten(rest, LONGEST_VALUE))
            : Texts.brief(rest, LONGEST_VALUE));
  }
}
