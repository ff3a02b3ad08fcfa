package mcpdb.advice;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.plan.Plan;
import mcpdb.domain.plan.PlanNode;
import mcpdb.domain.plan.QueryShape;
import mcpdb.domain.plan.QueryShape.Condition;

/** Matches a plan's scans to the places where the statement names their tables. */
record Scans(Plan plan, Map<String, Table> tables) {

  /**
   * The keys of the tables that the scan may be reading. Where several share its alias, its filter
   * tells them apart, if the engine shows it.
   */
  List<String> relations(PlanNode scan) {
    List<String> exact = aliased(scan.relation());
    List<String> all = exact.isEmpty() ? aliased(unnumbered(scan)) : exact;
    List<String> fitting = all.stream().filter(key -> showsFiltersOf(scan, key)).toList();
    return fitting.isEmpty() ? all : fitting;
  }

  /** The rows that pass the scan's filter, in all partitions together; negative if unknown. */
  double kept(PlanNode scan, Table table, boolean cutShort) {
    Stream<PlanNode> parts =
        table.kind().startsWith("partitioned")
            ? steps()
                .filter(
                    node ->
                        unnumbered(node).equals(unnumbered(scan))
                            && node.detail().equals(scan.detail()))
            : Stream.of(scan);
    return parts
        .mapToDouble(
            part -> part.actualRows() >= 0 && !cutShort ? part.actualRows() : part.estimatedRows())
        .sum();
  }

  boolean sorts() {
    return steps().anyMatch(node -> node.has(PlanNode.Trait.SORT));
  }

  private Stream<PlanNode> steps() {
    return plan.roots().stream().flatMap(PlanNode::flatten);
  }

  static boolean mentions(PlanNode scan, Condition condition) {
    return Pattern.compile("(?i)(?<!\\w)" + Pattern.quote(condition.column()) + "(?!\\w)")
        .matcher(scan.detail())
        .find();
  }

  private boolean showsFiltersOf(PlanNode scan, String key) {
    List<Condition> own =
        plan.shape().conditions().stream()
            .filter(
                condition ->
                    condition.relation().equals(key) && condition.use() != QueryShape.Use.JOIN)
            .toList();
    return !own.isEmpty() && own.stream().allMatch(condition -> mentions(scan, condition));
  }

  private List<String> aliased(String alias) {
    return tables.keySet().stream()
        .filter(
            key ->
                key.equalsIgnoreCase(alias)
                    || key.replaceFirst(QueryShape.REPEAT + "\\d+$", "").equalsIgnoreCase(alias))
        .toList();
  }

  /** PostgreSQL numbers an alias for each partition, and for each further use. */
  private static String unnumbered(PlanNode scan) {
    return scan.relation().replaceFirst("_\\d+$", "");
  }
}
