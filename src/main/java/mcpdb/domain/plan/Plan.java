package mcpdb.domain.plan;

import java.util.List;
import mcpdb.domain.health.Finding;

/** An engine's plan for one query, with the findings that only that engine can make. */
public record Plan(List<PlanNode> roots, QueryShape shape, List<Finding> findings) {}
