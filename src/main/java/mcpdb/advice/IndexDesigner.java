package mcpdb.advice;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import mcpdb.domain.catalog.Column;
import mcpdb.domain.plan.IndexPlanner;
import mcpdb.domain.plan.NewIndex;
import mcpdb.domain.plan.NewIndex.Lookup;
import mcpdb.domain.plan.QueryShape.Condition;
import mcpdb.domain.plan.QueryShape.Order;
import mcpdb.domain.plan.QueryShape.Use;

/**
 * Chooses the keys of an index for one use of a table: equalities first, and then the order or a
 * range.
 */
record IndexDesigner(TableUse use, IndexPlanner planner) {
  private static final int MOST_EQUALITIES = 3;
  private static final int MOST_KEYS = 5;
  private static final Pattern ARRAY_TYPE = Pattern.compile("(^|\\|)array($|[<|])");
  private static final Pattern UNORDERED_TYPE =
      Pattern.compile("^(json$|xml|(tiny|medium|long)?blob|point|geometry)");

  /** The key that serves a condition as it is written, if the engine can index it. */
  Optional<NewIndex.Key> key(Condition condition) {
    boolean wrapped = condition.use() == Use.FUNCTION || condition.use() == Use.CAST;
    if (wrapped
        ? !DefeatedIndex.canIndexExpression(condition, use)
        : DefeatedIndex.quotesAreMissing(condition, use)
            || DefeatedIndex.isWidened(condition, use)
            || UNORDERED_TYPE.matcher(use.type(condition.column())).find()) {
      return Optional.empty();
    }
    Lookup lookup =
        switch (condition.valueUse()) {
          case PATTERN -> Lookup.PREFIX;
          case LEADING_WILDCARD, ANY_PATTERN -> Lookup.SUBSTRING;
          case CONTAINS -> Lookup.CONTAINMENT;
          default -> Lookup.ORDER;
        };
    return Optional.of(
            new NewIndex.Key(condition.column(), condition.template(), lookup, false)
                .under(collation()))
        .filter(key -> planner.create(new NewIndex(use.table(), List.of(key), 1)).isPresent());
  }

  /** An index for its filters and its order; empty if none of them can use one. */
  Optional<NewIndex> forFilters() {
    List<NewIndex.Key> equalities = equalities();
    List<NewIndex.Key> ranges = ranges();
    List<NewIndex.Key> order = order();
    if (equalities.isEmpty() && ranges.isEmpty()) {
      return keys(Use.LEADING_WILDCARD, Use.ANY_PATTERN, Use.CONTAINS).stream()
          .findFirst()
          .map(key -> new NewIndex(use.table(), List.of(key), 0));
    }
    boolean ordered =
        ranges.isEmpty()
            || (!order.isEmpty()
                && (order.get(0).column().equals(ranges.get(0).column())
                    || (use.order().limited() && !equalities.isEmpty())));
    return Optional.of(ordered ? inOrder(equalities) : index(equalities, ranges.subList(0, 1)));
  }

  /**
   * An index that gives the first rows in order, without a sort. A key with several values would
   * break that order.
   */
  Optional<NewIndex> forFirstRows() {
    return use.order().limited() && !order().isEmpty()
        ? Optional.of(
            inOrder(
                equalities().stream().filter(key -> !hasFilter(key, Condition::isList)).toList()))
        : Optional.empty();
  }

  /**
   * Whether the planner scans in spite of an index for a list of values, which must then keep many
   * rows.
   */
  boolean hasWideList() {
    return use.scanned()
        && ranges().isEmpty()
        && equalities().stream().anyMatch(key -> hasFilter(key, Condition::isList))
        && Coverage.covers(index(equalities(), List.of()));
  }

  /** How many of the index's keys after its equalities are those of the order. */
  int sortedKeys(NewIndex index) {
    return (int)
        index.keys().stream().skip(index.equalities()).takeWhile(order()::contains).count();
  }

  NewIndex forJoin(List<String> columns) {
    return index(
        columns.stream().map(column -> NewIndex.Key.of(column).under(collation())).toList(),
        List.of());
  }

  /** The same, which also applies the filters or gives the order among the rows of one partner. */
  NewIndex forJoinAndFilters(List<String> columns) {
    return index(
        Stream.concat(forJoin(columns).keys().stream(), equalities().stream()).distinct().toList(),
        use.order().limited() && use.nesting().perRow()
            ? order()
            : ranges().stream().limit(1).toList());
  }

  /** The index that would serve a period once it is written as a range. */
  NewIndex forPeriod(Condition period) {
    return index(equalities(), List.of(NewIndex.Key.of(period.column())));
  }

  List<NewIndex.Key> keys(Use... uses) {
    return use.conditions().stream()
        .filter(condition -> List.of(uses).contains(condition.valueUse()))
        .flatMap(condition -> key(condition).stream())
        .distinct()
        .toList();
  }

  /** The most telling first, and no more than it takes to single out a row. */
  private List<NewIndex.Key> equalities() {
    List<NewIndex.Key> keys = new ArrayList<>();
    double values = 1;
    for (NewIndex.Key key :
        keys(Use.EQUALITY).stream()
            .sorted(Comparator.comparingDouble(each -> -telling(each)))
            .toList()) {
      if (keys.size() < MOST_EQUALITIES && values < use.rows() / 2) {
        keys.add(key);
        values *= Math.max(1, key.template().isEmpty() ? use.distinct(key.column()) : 1);
      }
    }
    return keys;
  }

  private double telling(NewIndex.Key key) {
    double known = key.template().isEmpty() ? use.distinct(key.column()) : -1;
    boolean few = AccessPaths.hasFewValues(use.type(key.column())) || isNullTest(key);
    return known > 0 ? known : few ? 2 : 100;
  }

  /** Those with two ends first. */
  private List<NewIndex.Key> ranges() {
    return keys(Use.RANGE, Use.PATTERN).stream()
        .sorted(Comparator.comparing(key -> !isBounded(key)))
        .toList();
  }

  /** What must be so for an index on the filters to help, where no figure shows it. */
  String proviso(NewIndex index) {
    NewIndex.Key first = index.keys().get(0);
    return index.equalities() == 0
            && first.lookup() == Lookup.ORDER
            && !isBounded(first)
            && !use.type(first.column()).matches(".*(date|time).*")
        ? Suggestion.IF_NARROW
        : Suggestion.IF_FEW;
  }

  private boolean isBounded(NewIndex.Key key) {
    List<Condition> own =
        use.filters().stream().filter(filter -> filter.column().equals(key.column())).toList();
    return key.lookup() == Lookup.PREFIX
        || own.size() > 1
        || own.stream().anyMatch(filter -> filter.isBetween());
  }

  /** One direction throughout needs no DESC, since an index reads both ways. */
  private List<NewIndex.Key> order() {
    List<Order> keys = use.order().keys();
    boolean directed =
        keys.stream().map(Order::descending).distinct().count() > 1
            || keys.stream().anyMatch(key -> !key.nulls().isEmpty());
    if (keys.isEmpty()
        || keys.stream()
            .anyMatch(
                key ->
                    key.lookup().isDistance()
                        || UNORDERED_TYPE.matcher(use.type(key.column())).find())) {
      return List.of();
    }
    List<NewIndex.Key> wanted =
        keys.stream()
            .map(
                key ->
                    new NewIndex.Key(
                        name(key),
                        "",
                        Lookup.ORDER,
                        directed && key.descending(),
                        key.nulls(),
                        collation()))
            .toList();
    return planner.givesOrder(index(equalities(), wanted)) ? wanted : List.of();
  }

  private NewIndex.Collation collation() {
    return use.plan().shape().collation();
  }

  /** A test for null goes after the order, since PostgreSQL sorts what follows such a key. */
  private NewIndex inOrder(List<NewIndex.Key> equalities) {
    List<NewIndex.Key> values = equalities.stream().filter(key -> !isNullTest(key)).toList();
    return values.isEmpty() || order().isEmpty() || !use.order().limited()
        ? index(equalities, order())
        : index(
            values,
            Stream.concat(order().stream(), equalities.stream().filter(this::isNullTest)).toList());
  }

  private boolean isNullTest(NewIndex.Key key) {
    return hasFilter(key, Condition::isNullTest);
  }

  private boolean hasFilter(NewIndex.Key key, Predicate<Condition> kind) {
    return use.filters().stream()
        .filter(kind)
        .anyMatch(filter -> filter.column().equals(key.column()));
  }

  /** An index for the nearest rows, if the sort is by a distance. */
  Optional<NewIndex> forNearest() {
    return use.order().keys().stream()
        .limit(1)
        .filter(key -> key.lookup().isDistance())
        .map(
            key ->
                new NewIndex(
                    use.table(), List.of(new NewIndex.Key(name(key), "", key.lookup(), false)), 0))
        .findFirst();
  }

  private String name(Order key) {
    return use.table().column(key.column()).map(Column::name).orElse(key.column());
  }

  private NewIndex index(List<NewIndex.Key> equalities, List<NewIndex.Key> tail) {
    List<NewIndex.Key> keys = new ArrayList<>();
    for (NewIndex.Key key : Stream.concat(equalities.stream(), tail.stream()).toList()) {
      if (keys.size() < MOST_KEYS && keys.stream().noneMatch(other -> excludes(other, key))) {
        keys.add(key);
      }
    }
    return new NewIndex(
        use.table(), keys, (int) keys.stream().filter(equalities::contains).count());
  }

  /** No key stands twice, and MongoDB refuses an index over two arrays of one document. */
  private boolean excludes(NewIndex.Key one, NewIndex.Key other) {
    return (one.column().equals(other.column()) && one.template().equals(other.template()))
        || Stream.of(one, other).flatMap(key -> array(key.column()).stream()).distinct().count()
            > 1;
  }

  /** The innermost array on a field's path. */
  private Optional<String> array(String path) {
    int dot = path.lastIndexOf('.');
    return ARRAY_TYPE.matcher(use.type(path)).find()
        ? Optional.of(path)
        : dot < 0 ? Optional.empty() : array(path.substring(0, dot));
  }
}
