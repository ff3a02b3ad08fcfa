package mcpdb.domain.plan;

import java.util.List;
import mcpdb.domain.health.Finding;

/**
 * An engine's plan for one query, with the findings that only that engine can make.
 *
 * @param notes for the status line
 */
public record Plan(
    List<PlanNode> roots, QueryShape shape, List<Finding> findings, List<String> notes) {
  public Plan(List<PlanNode> roots, QueryShape shape, List<Finding> findings) {
    this(roots, shape, findings, List.of());
  }
}
