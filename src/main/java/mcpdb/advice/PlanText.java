package mcpdb.advice;

import static mcpdb.domain.text.Texts.part;

import java.util.ArrayList;
import java.util.List;
import mcpdb.domain.plan.PlanNode;
import mcpdb.domain.text.Texts;

/** Words a plan as an indented tree. */
public final class PlanText {
  private static final int MOST_SIBLINGS = 12;

  private PlanText() {}

  public static List<String> lines(List<PlanNode> roots) {
    List<String> lines = new ArrayList<>();
    add(roots, "", lines);
    return lines;
  }

  private static void add(List<PlanNode> nodes, String indent, List<String> lines) {
    for (PlanNode node : nodes.subList(0, Math.min(nodes.size(), MOST_SIBLINGS))) {
      lines.add(indent + line(node));
      add(node.children(), indent + "  ", lines);
    }
    if (nodes.size() > MOST_SIBLINGS) {
      lines.add(indent + "and " + Texts.count(nodes.size() - MOST_SIBLINGS, "more step"));
    }
  }

  private static String line(PlanNode node) {
    List<String> figures = new ArrayList<>();
    if (node.estimatedRows() >= 0) {
      figures.add("est " + Texts.number(node.estimatedRows()));
    }
    if (node.actualRows() >= 0) {
      figures.add(
          "actual "
              + Texts.number(node.actualRows())
              + (node.loops() > 1 ? " x " + Texts.number(node.loops()) : ""));
    }
    if (node.millis() >= 0) {
      figures.add(Texts.number(node.millis()) + " ms");
    }
    return name(node)
        + part(" using ", node.index())
        + (figures.isEmpty() ? "" : " (" + String.join(", ", figures) + ")")
        + part(" ", Texts.brief(node.detail(), 200));
  }

  static String name(PlanNode node) {
    return node.operation() + part(" ", node.relation());
  }
}
