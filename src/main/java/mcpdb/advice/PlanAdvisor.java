package mcpdb.advice;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import mcpdb.domain.catalog.Table;
import mcpdb.domain.health.Finding;
import mcpdb.domain.plan.Plan;
import mcpdb.domain.plan.PlanNode;
import mcpdb.domain.plan.QueryShape;
import mcpdb.domain.text.Texts;
import org.jspecify.annotations.Nullable;

/** Finds what makes a plan slow. */
public final class PlanAdvisor {
  private static final double MISESTIMATE_FACTOR = 20;
  private static final double MISESTIMATE_ROWS = 1000;

  private final Plan plan;
  private final ScanAdvisor scans;
  private final List<Finding> findings = new ArrayList<>();
  private boolean misestimated;

  private PlanAdvisor(Plan plan, ScanAdvisor scans) {
    this.plan = plan;
    this.scans = scans;
  }

  /**
   * {@code tables} holds the catalog's entry for each key of the plan's {@link QueryShape#tables},
   * where there is one.
   */
  public static List<Finding> advise(
      Plan plan, Map<String, Table> tables, IndexStatements statements) {
    PlanAdvisor advisor = new PlanAdvisor(plan, new ScanAdvisor(plan, tables, statements));
    plan.roots().forEach(root -> advisor.visit(root, null, false));
    advisor.findings.addAll(plan.findings());
    return advisor.findings.stream().distinct().toList();
  }

  private void visit(PlanNode node, @Nullable PlanNode parent, boolean cutShort) {
    boolean limits = node.has(PlanNode.Trait.LIMIT);
    // A sort reads all of its input, whatever limit stands above it.
    boolean childrenCutShort = (cutShort || limits) && !node.has(PlanNode.Trait.SORT);
    boolean passesOn = node.relation().isEmpty() && node.children().size() == 1 && !limits;
    for (PlanNode child : node.children()) {
      visit(child, passesOn && parent != null ? parent : node, childrenCutShort);
    }
    if (node.has(PlanNode.Trait.FULL_SCAN)) {
      findings.addAll(scans.advise(node, parent, cutShort));
    }
    if (node.has(PlanNode.Trait.CROSS_JOIN) && lacksJoinCondition()) {
      findings.add(
          Finding.critical(
              "a join with no condition ("
                  + PlanText.name(node)
                  + ") pairs every row of one side with every row of the other",
              "Add the ON condition; find_joins gives it."));
    }
    if (node.has(PlanNode.Trait.SPILL)) {
      findings.add(
          Finding.warning(
              PlanText.name(node) + " spills to disk",
              "Sort or hash fewer and narrower rows, read them in order from an index, or give the query more working memory."));
    }
    if (node.has(PlanNode.Trait.MISSES_SORTING_KEY)) {
      findings.add(
          Finding.warning(
              "the filter on "
                  + node.relation()
                  + " misses the table's sorting key, so every granule is read",
              "Also filter on the first columns of the sorting key, or add a projection or a skipping index."));
    }
    checkEstimate(node, cutShort || limits);
  }

  /** Each condition between two columns is recorded once for each side. */
  private boolean lacksJoinCondition() {
    long sides =
        plan.shape().conditions().stream()
            .filter(condition -> condition.use() == QueryShape.Use.JOIN)
            .count();
    return plan.shape().tables().isEmpty() || sides / 2 < plan.shape().tables().size() - 1;
  }

  /** Only the deepest is reported, since those above inherit its error. */
  private void checkEstimate(PlanNode node, boolean cutShort) {
    double estimate = node.estimatedRows();
    double actual = node.actualRows();
    double larger = Math.max(estimate, actual);
    if (!misestimated
        && estimate >= 0
        && actual >= 0
        && (actual > estimate || !cutShort)
        && larger >= MISESTIMATE_ROWS
        && larger >= MISESTIMATE_FACTOR * Math.max(1, Math.min(estimate, actual))) {
      misestimated = true;
      findings.add(
          Finding.warning(
              "the estimate for "
                  + PlanText.name(node)
                  + " is far off: "
                  + Texts.number(estimate)
                  + " rows expected, "
                  + Texts.number(actual)
                  + " actual",
              "Refresh the table's statistics (ANALYZE). If they are fresh, the filter's columns are correlated or wrapped in a function."));
    }
  }
}
