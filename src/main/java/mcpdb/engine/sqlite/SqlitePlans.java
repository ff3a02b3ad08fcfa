package mcpdb.engine.sqlite;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mcpdb.domain.plan.PlanNode;
import mcpdb.domain.plan.PlanNode.Trait;

/** Reads SQLite's plans, which have no figures. */
final class SqlitePlans {
  private static final Pattern ACCESS =
      Pattern.compile(
          "(SCAN|SEARCH) (.+?)(?: USING (?:(?:COVERING )?INDEX (\\S+))?(.*)| VIRTUAL .*| LEFT-JOIN)?");

  /** One row of EXPLAIN QUERY PLAN. */
  record Step(long id, long parent, String text) {}

  private SqlitePlans() {}

  static List<PlanNode> roots(List<Step> steps) {
    return below(steps, 0);
  }

  private static List<PlanNode> below(List<Step> steps, long parent) {
    List<PlanNode> nodes = new ArrayList<>();
    for (Step step : steps) {
      if (step.parent() == parent) {
        boolean inLoop = nodes.stream().anyMatch(node -> !node.relation().isEmpty());
        nodes.add(node(step.text(), inLoop).build(below(steps, step.id())));
      }
    }
    return nodes;
  }

  private static PlanNode.Builder node(String text, boolean inLoop) {
    Matcher access = ACCESS.matcher(text);
    if (!access.matches() || text.equals("SCAN CONSTANT ROW")) {
      return PlanNode.of(text)
          .trait(Trait.SORT, text.contains("FOR ORDER BY"))
          .trait(Trait.PARTIAL_SORT, text.contains("OF ORDER BY"));
    }
    boolean scan = access.group(1).equals("SCAN") && !text.contains(" VIRTUAL ");
    return PlanNode.of(access.group(1))
        .reads(access.group(2), requireNonNullElse(access.group(3), ""))
        .detail(requireNonNullElse(access.group(4), "").strip())
        .trait(Trait.FULL_SCAN, scan || text.contains(" USING AUTOMATIC "))
        .trait(Trait.REPEATED, (scan && inLoop) || text.contains(" USING AUTOMATIC "))
        .trait(Trait.CROSS_JOIN, scan && inLoop);
  }
}
