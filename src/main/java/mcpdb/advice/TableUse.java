package mcpdb.advice;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import mcpdb.domain.catalog.Column;
import mcpdb.domain.catalog.Index;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.plan.Plan;
import mcpdb.domain.plan.PlanNode;
import mcpdb.domain.plan.PlanNode.Trait;
import mcpdb.domain.plan.QueryShape;
import mcpdb.domain.plan.QueryShape.Condition;
import mcpdb.domain.plan.QueryShape.Sorting;
import mcpdb.domain.plan.QueryShape.Use;
import mcpdb.domain.text.Words;

/**
 * One place where a statement names a table, with what it asks there and the plan's steps that read
 * it.
 *
 * @param key that in the plan's shape
 * @param conditions with their columns spelt as in the catalog
 * @param order the keys of a sort that is all this table's, or none
 * @param cutShort whether a limit may stop its steps early
 * @param joined the rows that the join above it puts out; negative if unknown
 */
record TableUse(
    Plan plan,
    String key,
    Table table,
    List<Condition> conditions,
    Sorting order,
    List<PlanNode> steps,
    boolean cutShort,
    double joined) {
  /** Taken for a table whose size is not known. */
  private static final double MANY_ROWS = 1e6;

  double rows() {
    double seen =
        steps.stream()
            .filter(step -> step.has(Trait.FULL_SCAN))
            .mapToDouble(step -> Math.max(step.estimatedRows(), step.actualRows()))
            .max()
            .orElse(0);
    return table.estimatedRows() < 0
        ? Math.max(seen, MANY_ROWS)
        : Math.max(1, Math.max(seen, (double) table.estimatedRows()));
  }

  boolean scanned() {
    return has(Trait.FULL_SCAN);
  }

  boolean has(Trait trait) {
    return steps.stream().anyMatch(step -> step.has(trait));
  }

  double loops() {
    return steps.stream().mapToDouble(PlanNode::loops).max().orElse(-1);
  }

  QueryShape.Nesting nesting() {
    return plan.shape().nesting().getOrDefault(key, QueryShape.Nesting.OUTERMOST);
  }

  /** Its conditions other than joins. */
  List<Condition> filters() {
    return conditions.stream().filter(condition -> condition.valueUse() != Use.JOIN).toList();
  }

  List<String> columns(Use use) {
    return conditions.stream()
        .filter(condition -> condition.use() == use)
        .map(Condition::column)
        .distinct()
        .toList();
  }

  /** In lower case, and without an enum's labels, which may spell the name of any type. */
  String type(String column) {
    return table
        .column(column)
        .map(Column::type)
        .orElse("")
        .replaceFirst("(?s)\\('.*'\\)", "")
        .toLowerCase(Locale.ROOT);
  }

  /** The number of different values in a column; negative if unknown. */
  double distinct(String column) {
    double known =
        plan.estimates()
            .distinct()
            .getOrDefault(plan.shape().tables().get(key), Map.of())
            .getOrDefault(column, 0.0);
    return table.isUnique(Set.of(column))
        ? rows()
        : known == 0 ? -1 : known < 0 ? -known * rows() : known;
  }

  /**
   * The rows that pass its filters at each execution; negative if unknown, or if the planner has
   * only guessed.
   */
  double kept() {
    boolean guessed =
        plan.values() == Plan.Values.STAND_INS
            || (plan.values() == Plan.Values.UNKNOWN
                && filters().stream().anyMatch(condition -> condition.use() != Use.EQUALITY)
                && columns(Use.EQUALITY).isEmpty());
    return guessed
        ? -1
        : total(
            step -> step.actualRows() >= 0 && !cutShort ? step.actualRows() : step.estimatedRows());
  }

  /** The rows that it reads at each execution; negative if unknown. */
  double read() {
    double examined = total(PlanNode::examined);
    if (scanned()) {
      return examined >= 0 && (isPartitioned() || total(PlanNode::actualRows) >= 0)
          ? examined
          : rows();
    }
    if (examined >= 0 && plan.values() != Plan.Values.STAND_INS) {
      return examined;
    }
    List<String> searched = searched();
    List<String> equal =
        Stream.concat(columns(Use.EQUALITY).stream(), columns(Use.JOIN).stream()).toList();
    if (searched.isEmpty()) {
      return -1;
    }
    if (kept() >= 0 && filters().stream().map(Condition::column).allMatch(searched::contains)) {
      return kept();
    }
    if (equal.containsAll(searched) && searched.stream().allMatch(column -> distinct(column) > 0)) {
      return rows() / searched.stream().mapToDouble(this::distinct).reduce(1, (a, b) -> a * b);
    }
    // Each equality that the index leaves to the filter has kept one value in so many.
    double factor =
        columns(Use.EQUALITY).stream()
            .filter(column -> !searched.contains(column))
            .mapToDouble(this::distinct)
            .filter(values -> values > 0)
            .reduce(1, (a, b) -> a * b);
    return kept() < 0 || factor == 1 ? -1 : Math.min(rows(), kept() * factor);
  }

  /** The first columns of the index in use, as far as conditions narrow them. */
  List<String> searched() {
    return index()
        .map(
            index ->
                index.columns().stream()
                    .takeWhile(
                        column ->
                            conditions.stream()
                                .anyMatch(condition -> condition.column().equals(column)))
                    .toList())
        .orElse(List.of());
  }

  /** The index that its step, or one below that, names. */
  Optional<Index> index() {
    return steps.stream()
        .limit(1)
        .flatMap(PlanNode::flatten)
        .flatMap(
            step -> table.indexes().stream().filter(index -> index.name().equals(step.index())))
        .findFirst();
  }

  /** Whether it is read anew for each row of another table. */
  boolean isRepeated() {
    return loops() > 1
        || has(Trait.REPEATED)
        || (scanned()
            ? conditions.stream()
                .anyMatch(
                    condition ->
                        condition.use() == Use.JOIN
                            && filtersOn(condition)
                            && steps.stream().anyMatch(step -> step.detail().startsWith("filter "))
                            && filters().stream()
                                .noneMatch(filter -> filter.column().equals(condition.column())))
            : searched().stream().anyMatch(columns(Use.JOIN)::contains));
  }

  private boolean filtersOn(Condition condition) {
    return steps.stream().anyMatch(step -> mentions(step, condition));
  }

  static boolean mentions(PlanNode step, Condition condition) {
    return Words.whole(condition.column()).matcher(step.detail()).find();
  }

  private boolean isPartitioned() {
    return table.kind().startsWith("partitioned");
  }

  /** Over all partitions or shards; negative if one is unknown. */
  private double total(ToDoubleFunction<PlanNode> figure) {
    return steps.isEmpty() || steps.stream().anyMatch(step -> figure.applyAsDouble(step) < 0)
        ? -1
        : isPartitioned()
            ? steps.stream().mapToDouble(figure).sum()
            : steps.stream().mapToDouble(figure).max().orElseThrow();
  }
}
