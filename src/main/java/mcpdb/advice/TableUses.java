package mcpdb.advice;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import mcpdb.domain.catalog.Column;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.plan.Plan;
import mcpdb.domain.plan.PlanNode;
import mcpdb.domain.plan.PlanNode.Trait;
import mcpdb.domain.plan.QueryShape;
import mcpdb.domain.plan.QueryShape.Condition;
import mcpdb.domain.plan.QueryShape.Sorting;
import mcpdb.domain.plan.QueryShape.Use;

/** Matches a plan's steps and a statement's conditions to the places where it names its tables. */
final class TableUses {
  /** {@code consumer} is the nearest step above that joins or limits the step's rows. */
  private record Step(PlanNode node, Optional<PlanNode> consumer, boolean cutShort) {}

  private final Plan plan;
  private final Map<String, Table> tables;
  private final List<Step> steps = new ArrayList<>();

  private TableUses(Plan plan, Map<String, Table> tables) {
    this.plan = plan;
    this.tables = tables;
    plan.roots().forEach(root -> visit(root, Optional.empty(), false));
  }

  /**
   * {@code tables} holds the catalog's entry for each key of the plan's {@link QueryShape#tables},
   * where there is one.
   */
  static List<TableUse> of(Plan plan, Map<String, Table> tables) {
    TableUses uses = new TableUses(plan, tables);
    return plan.shape().tables().keySet().stream()
        .filter(key -> tables.containsKey(key) && !tables.get(key).kind().equals("view"))
        .map(uses::use)
        .toList();
  }

  /** A sort reads all of its input, whatever limit stands above it. */
  static boolean stopsChildren(PlanNode node, boolean cutShort) {
    return (cutShort || node.has(Trait.LIMIT)) && !node.has(Trait.SORT);
  }

  private void visit(PlanNode node, Optional<PlanNode> consumer, boolean cutShort) {
    if (!node.relation().isEmpty()) {
      steps.add(new Step(node, consumer, cutShort));
    }
    boolean passesOn =
        node.relation().isEmpty() && node.children().size() == 1 && !node.has(Trait.LIMIT);
    node.children()
        .forEach(
            child ->
                visit(
                    child,
                    passesOn && consumer.isPresent() ? consumer : Optional.of(node),
                    stopsChildren(node, cutShort)));
  }

  private TableUse use(String key) {
    Table table = requireNonNull(tables.get(key));
    List<Condition> own = conditions(key);
    List<Step> reading = steps(key);
    Sorting order =
        plan.shape().order().stream()
            .filter(
                sorting ->
                    sorting.keys().stream()
                        .allMatch(each -> owner(each.scope(), each.column()).equals(key)))
            .findFirst()
            .orElse(new Sorting(List.of(), false));
    double joined =
        reading.stream()
            .flatMap(step -> step.consumer().stream())
            .filter(join -> join.children().size() > 1 && !join.operation().contains("Append"))
            .mapToDouble(join -> join.actualRows() >= 0 ? join.actualRows() : join.estimatedRows())
            .max()
            .orElse(-1);
    return new TableUse(
        plan,
        key,
        table,
        own,
        order,
        reading.stream().map(Step::node).toList(),
        reading.stream().anyMatch(Step::cutShort),
        joined);
  }

  private List<Condition> conditions(String key) {
    Table table = requireNonNull(tables.get(key));
    return plan.shape().conditions().stream()
        .filter(each -> owner(each.place().scope(), each.column()).equals(key))
        .map(
            each ->
                new Condition(
                    key,
                    table.column(each.column()).map(Column::name).orElse(each.column()),
                    each.use(),
                    each.numeric(),
                    each.text(),
                    each.place(),
                    each.wrapping()))
        .toList();
  }

  /** A collection's fields are known only from a sample, so any field may be its own. */
  private String owner(List<String> scope, String column) {
    return scope.stream()
        .filter(
            key ->
                tables.containsKey(key)
                    && (tables.get(key).column(column).isPresent()
                        || tables.get(key).kind().contains("collection")))
        .findFirst()
        .orElse("");
  }

  /**
   * Where several tables share an alias, a step's filter tells them apart, if the engine shows it.
   */
  private List<Step> steps(String key) {
    String alias = alias(key);
    List<String> sharing =
        tables.keySet().stream().filter(other -> alias(other).equalsIgnoreCase(alias)).toList();
    List<Step> named =
        steps.stream().filter(step -> name(step.node()).equalsIgnoreCase(alias)).toList();
    // A step that fetches rows stands for the index scan below it.
    List<Step> reading =
        named.stream()
            .filter(
                step ->
                    named.stream()
                        .noneMatch(
                            above ->
                                above.node().children().contains(step.node())
                                    && !above.node().has(Trait.REPEATED)))
            .toList();
    List<Step> fitting =
        reading.stream()
            .filter(
                step ->
                    fit(step, key)
                        == sharing.stream().mapToInt(other -> fit(step, other)).max().orElse(0))
            .toList();
    return sharing.size() == 1 ? reading : fitting;
  }

  private int fit(Step step, String key) {
    return conditions(key).stream()
        .filter(each -> !each.column().startsWith("$"))
        .mapToInt(
            each -> TableUse.mentions(step.node(), each) ? 2 : each.valueUse() == Use.JOIN ? 0 : -1)
        .sum();
  }

  private static String alias(String key) {
    return key.replaceFirst(QueryShape.REPEAT + "\\d+$", "");
  }

  /** PostgreSQL numbers an alias for each partition, and for each further use. */
  private String name(PlanNode step) {
    return tables.keySet().stream().anyMatch(step.relation()::equalsIgnoreCase)
        ? step.relation()
        : step.relation().replaceFirst("_\\d+$", "");
  }
}
