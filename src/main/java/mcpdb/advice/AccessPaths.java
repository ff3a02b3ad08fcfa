package mcpdb.advice;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import mcpdb.domain.plan.QueryShape.Condition;
import mcpdb.domain.plan.QueryShape.Use;

/**
 * The cheapest way to each table's rows if any index could be had: by its own filters, or along a
 * join from a table of which few rows are wanted. A filter on customers thus narrows their orders,
 * and those their items.
 */
final class AccessPaths {
  /** The share of the rows that a filter is taken to keep where the engine gives no figure. */
  private static final double EQUALITY_SHARE = 0.01;

  private static final double PATTERN_SHARE = 0.03;
  private static final double BROAD_SHARE = 0.3;

  /** How many rows are taken to be wanted of a sort with a limit. */
  private static final double FIRST_ROWS = 50;

  /** A way to a table by these columns of it, which leaves {@code share} of its rows to read. */
  record Join(TableUse from, List<String> columns, double share) {}

  private final List<TableUse> uses;
  private final Map<String, Join> entries = new HashMap<>();
  private final Map<String, Double> wanted = new HashMap<>();

  AccessPaths(List<TableUse> uses) {
    this.uses = uses;
    List<TableUse> open = new ArrayList<>(uses);
    Map<String, Double> own =
        uses.stream().collect(Collectors.toMap(TableUse::key, AccessPaths::ownShare));
    ToDoubleFunction<TableUse> left =
        use -> own.getOrDefault(use.key(), 1.0) * best(use).map(Join::share).orElse(1.0);
    // Like a planner, it goes on with the narrowed table that has the fewest rows left.
    while (!open.isEmpty()) {
      TableUse next =
          Collections.min(
              open,
              Comparator.comparingInt((TableUse use) -> use.nesting().level())
                  .thenComparing(use -> left.applyAsDouble(use) >= 1)
                  .thenComparingDouble(use -> left.applyAsDouble(use) * use.rows()));
      open.removeIf(use -> use.key().equals(next.key()));
      wanted.put(next.key(), left.applyAsDouble(next));
      open.forEach(
          use ->
              join(next, use)
                  .filter(
                      join -> best(use).filter(known -> known.share() <= join.share()).isEmpty())
                  .ifPresent(join -> entries.put(use.key(), join)));
    }
  }

  /** The join that leaves the fewest of its rows to read. */
  Optional<Join> best(TableUse use) {
    return Optional.ofNullable(entries.get(use.key()));
  }

  /** Every join by which its rows can be looked up. */
  List<Join> all(TableUse use) {
    return uses.stream().flatMap(from -> join(from, use).stream()).toList();
  }

  private Optional<Join> join(TableUse from, TableUse to) {
    List<String> columns = columns(to, from);
    if (from.key().equals(to.key())
        || columns.isEmpty()
        || from.nesting().level() > to.nesting().level()) {
      return Optional.empty();
    }
    double known = columns.stream().mapToDouble(to::distinct).max().orElse(-1);
    double values =
        from.table().isUnique(columns(from, to))
            ? from.rows()
            : known > 0 ? known : Math.min(from.rows(), to.rows());
    return Optional.of(
        new Join(
            from,
            columns,
            Math.min(1, Math.max(1, wanted.getOrDefault(from.key(), 1.0) * from.rows()) / values)));
  }

  /** The bare columns of {@code use} that must equal something of {@code other}. */
  private static List<String> columns(TableUse use, TableUse other) {
    Set<Integer> joins =
        other.conditions().stream()
            .filter(each -> each.valueUse() == Use.JOIN)
            .map(each -> each.place().join())
            .collect(Collectors.toSet());
    return use.conditions().stream()
        .filter(each -> each.use() == Use.JOIN && joins.contains(each.place().join()))
        .map(Condition::column)
        .distinct()
        .toList();
  }

  /** The share of its rows that its own filters and limit leave. */
  static double ownShare(TableUse use) {
    double share = 1;
    if (use.kept() >= 0 && !use.isRepeated() && !use.filters().isEmpty()) {
      share = use.kept() / use.rows();
    } else {
      for (Condition filter : use.filters()) {
        share *= guess(use, filter);
      }
    }
    if (use.order().limited()) {
      share = Math.min(share, FIRST_ROWS / use.rows());
    }
    return Math.max(1 / use.rows(), share);
  }

  private static double guess(TableUse use, Condition filter) {
    double values = filter.use() == Use.EQUALITY ? use.distinct(filter.column()) : -1;
    return switch (filter.valueUse()) {
      case EQUALITY ->
          values > 0
              ? 1 / values
              : hasFewValues(use.type(filter.column())) || filter.isNullTest()
                  ? BROAD_SHARE
                  : Math.max(EQUALITY_SHARE, 1 / use.rows());
      case RANGE -> filter.isBetween() ? BROAD_SHARE * BROAD_SHARE : BROAD_SHARE;
      default -> PATTERN_SHARE;
    };
  }

  static boolean hasFewValues(String type) {
    return type.matches("bool.*|bit(\\(1\\))?|(tinyint|char|character)\\(1\\)");
  }
}
