package mcpdb.engine.postgres;

import static java.util.stream.Collectors.joining;

import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import mcpdb.domain.plan.PlanNode;
import mcpdb.json.Json;

/** Reads the JSON form of PostgreSQL's plans. */
final class PostgresPlans {
  private static final List<String> DETAILS =
      List.of(
          "Index Cond",
          "Hash Cond",
          "Merge Cond",
          "Join Filter",
          "Filter",
          "Sort Key",
          "Group Key");

  private PostgresPlans() {}

  static PlanNode root(String json) {
    return node(Json.map(Json.at(Json.list(Json.parse(json)).get(0), "Plan")), 1);
  }

  /** {@code shares} is the planner's divisor for the rows of a parallel scan. */
  private static PlanNode node(Map<String, Object> step, double shares) {
    double workers = Json.figure(step.get("Workers Planned"));
    double below = workers > 0 ? workers + Math.max(0, 1 - 0.3 * workers) : shares;
    List<PlanNode> children =
        Json.list(step.get("Plans")).stream().map(child -> node(Json.map(child), below)).toList();
    double loops = Json.figure(step.get("Actual Loops"));
    double estimate = Json.figure(step.get("Plan Rows"));
    double actual = loops > 0 ? Json.figure(step.get("Actual Rows")) : -1;
    boolean shared = Json.text(step.get("Parallel Aware")).equals("true");
    String join = Json.text(step.get("Join Type"));
    String operation =
        (shared ? "Parallel " : "")
            + Json.text(step.get("Node Type"))
            + (join.isEmpty() || join.equals("Inner") ? "" : " " + join);
    return new PlanNode(
        operation,
        step.containsKey("Relation Name") ? Json.text(step.get("Alias")) : "",
        Json.text(step.get("Index Name")),
        detail(step),
        shared ? estimate * shares : estimate,
        shared && actual > 0 ? actual * loops : actual,
        shared ? 1 : loops,
        loops > 0 ? Json.figure(step.get("Actual Total Time")) * (shares > 1 ? 1 : loops) : -1,
        traits(step, children),
        children);
  }

  private static String detail(Map<String, Object> step) {
    return DETAILS.stream()
        .filter(step::containsKey)
        .map(
            name ->
                step.get(name) instanceof List<?> keys
                    ? "by " + keys.stream().map(Json::text).collect(joining(", "))
                    : (name.endsWith("Filter") ? "filter " : "on ") + Json.text(step.get(name)))
        .collect(joining("; "));
  }

  private static Set<PlanNode.Trait> traits(Map<String, Object> step, List<PlanNode> children) {
    String type = Json.text(step.get("Node Type"));
    Set<PlanNode.Trait> traits = EnumSet.noneOf(PlanNode.Trait.class);
    if (type.equals("Seq Scan")
        || (type.startsWith("Index")
            && step.containsKey("Filter")
            && !step.containsKey("Index Cond"))) {
      traits.add(PlanNode.Trait.FULL_SCAN);
    }
    if (type.equals("Sort")) {
      traits.add(PlanNode.Trait.SORT);
    }
    if (type.equals("Limit")
        || type.equals("Merge Join")
        || Set.of("Semi", "Anti").contains(Json.text(step.get("Join Type")))
        || step.containsKey("Subplan Name")) {
      traits.add(PlanNode.Trait.LIMIT);
    }
    if ("Disk".equals(step.get("Sort Space Type"))
        || Json.figure(step.get("Hash Batches")) > 1
        || Json.figure(step.get("Disk Usage")) > 0) {
      traits.add(PlanNode.Trait.SPILL);
    }
    if (type.equals("Nested Loop")
        && !step.containsKey("Join Filter")
        && children.stream().allMatch(child -> child.estimatedRows() > 1)
        && children
            .get(children.size() - 1)
            .flatten()
            .noneMatch(
                inner ->
                    inner.detail().startsWith("on ")
                        || inner.operation().equals("Function Scan"))) {
      traits.add(PlanNode.Trait.CROSS_JOIN);
    }
    return traits;
  }
}
