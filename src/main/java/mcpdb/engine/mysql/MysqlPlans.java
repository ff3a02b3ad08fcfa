package mcpdb.engine.mysql;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mcpdb.domain.plan.PlanNode;
import org.jspecify.annotations.Nullable;

/** Reads the tree form of MySQL's plans, the only one that EXPLAIN ANALYZE has on every version. */
final class MysqlPlans {
  private static final String NUMBER = "(\\d[\\d.]*+(?:e[+-]?\\d++)?)";
  private static final Pattern LINE =
      Pattern.compile(
          "( *)-> (.*?)(?: +\\((?:cost=\\S+ )?rows="
              + NUMBER
              + "\\))?(?: +\\(actual time=\\S*?\\.\\."
              + NUMBER
              + " rows="
              + NUMBER
              + " loops="
              + NUMBER
              + "\\)| +\\(never executed\\))?");

  private static final Pattern ACCESS =
      Pattern.compile(
          "([\\w -]*?(?:scan|lookup|search|Constant row)(?: for \\w+)?(?: \\(\\w+\\))?) (?:on|from) (.+?)(?: using (\\S+?),?)?(?: ((?:over |\\(|with ).*))?");

  /** One line of the tree. */
  private record Step(
      int depth, String text, double estimate, double millis, double actual, double loops) {}

  private final Deque<Step> steps = new ArrayDeque<>();

  private MysqlPlans() {}

  static List<PlanNode> roots(String tree) {
    MysqlPlans plans = new MysqlPlans();
    for (String text : tree.split("\n", -1)) {
      Matcher line = LINE.matcher(text);
      if (line.matches()) {
        plans.steps.add(
            new Step(
                line.group(1).length(),
                line.group(2),
                figure(line.group(3)),
                figure(line.group(4)),
                figure(line.group(5)),
                figure(line.group(6))));
      }
    }
    return plans.below(-1);
  }

  private static double figure(@Nullable String text) {
    return text == null ? -1 : Double.parseDouble(text);
  }

  private List<PlanNode> below(int depth) {
    List<PlanNode> nodes = new ArrayList<>();
    while (!steps.isEmpty() && steps.getFirst().depth() > depth) {
      Step step = steps.removeFirst();
      nodes.add(node(step, below(step.depth())));
    }
    return nodes;
  }

  private static PlanNode node(Step step, List<PlanNode> children) {
    String text = step.text().replace("`", "");
    double millis = step.millis() < 0 ? -1 : step.millis() * step.loops();
    if (text.startsWith("Filter: ") && !children.isEmpty()) {
      // A filter is part of the step below it. What it keeps is a fixed guess, such as a tenth for
      // any equality.
      PlanNode input = children.get(0);
      return new PlanNode(
          input.operation(),
          input.relation(),
          input.index(),
          (input.detail() + " filter " + text.substring("Filter: ".length())).strip(),
          -1,
          step.actual(),
          step.loops(),
          millis,
          input.traits().stream()
              .filter(trait -> trait != PlanNode.Trait.CROSS_JOIN)
              .collect(Collectors.toSet()),
          Stream.concat(input.children().stream(), children.stream().skip(1)).toList());
    }
    double estimate =
        children.stream()
                .flatMap(PlanNode::flatten)
                .anyMatch(child -> child.detail().contains("filter ("))
            ? -1
            : step.estimate();
    Matcher access = ACCESS.matcher(text);
    if (access.matches()) {
      boolean whole =
          access.group(1).matches("Table scan|(Covering i|I)ndex scan") && children.isEmpty();
      return new PlanNode(
          access.group(1),
          access.group(2),
          requireNonNullElse(access.group(3), ""),
          requireNonNullElse(access.group(4), ""),
          children.isEmpty() ? estimate : -1,
          step.actual(),
          step.loops(),
          millis,
          whole ? Set.of(PlanNode.Trait.FULL_SCAN) : Set.of(),
          children);
    }
    String[] parts = text.split(": | (?=\\()", 2);
    String operation = parts[0];
    String detail = parts.length > 1 ? parts[1] : "";
    // The number of groups is a guess too.
    boolean groups = operation.matches("(?i).*(group|aggregate|deduplication|duplicates).*");
    return new PlanNode(
        operation,
        "",
        "",
        detail,
        groups
                || children.stream()
                    .anyMatch(
                        child -> child.estimatedRows() < 0 && !child.operation().equals("Hash"))
            ? -1
            : estimate,
        step.actual(),
        step.loops(),
        millis,
        traits(operation, detail),
        children);
  }

  private static Set<PlanNode.Trait> traits(String operation, String detail) {
    if (operation.startsWith("Sort")) {
      return Set.of(PlanNode.Trait.SORT);
    }
    if (operation.matches("Limit.*|Select #.*|.*(semi|anti)join")) {
      return Set.of(PlanNode.Trait.LIMIT);
    }
    return detail.equals("(no condition)") ? Set.of(PlanNode.Trait.CROSS_JOIN) : Set.of();
  }
}
