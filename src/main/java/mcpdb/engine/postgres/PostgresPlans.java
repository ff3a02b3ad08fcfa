package mcpdb.engine.postgres;

import static java.util.stream.Collectors.joining;
import static mcpdb.domain.text.Texts.part;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import mcpdb.domain.plan.PlanNode;
import mcpdb.domain.plan.PlanNode.Trait;
import mcpdb.json.JsonTrees;

/** Reads the JSON form of PostgreSQL's plans. */
final class PostgresPlans {
  private PostgresPlans() {}

  static JsonNode top(String json) {
    return JsonTrees.parse(json).path(0).path("Plan");
  }

  static double cost(JsonNode top) {
    return top.path("Total Cost").asDouble(-1);
  }

  /** {@code partitionRows} gives the size of each partition by its name. */
  static PlanNode root(JsonNode top, Map<String, Double> partitionRows) {
    return node(top, 1, partitionRows);
  }

  /** {@code shares} is the planner's divisor for the rows of a parallel scan. */
  private static PlanNode node(JsonNode step, double shares, Map<String, Double> partitionRows) {
    double workers = step.path("Workers Planned").asDouble();
    double below = workers > 0 ? workers + Math.max(0, 1 - 0.3 * workers) : shares;
    List<PlanNode> children =
        step.path("Plans").valueStream().map(child -> node(child, below, partitionRows)).toList();
    String type = step.path("Node Type").asText();
    String join = step.path("Join Type").asText();
    boolean shared = step.path("Parallel Aware").asBoolean();
    PlanNode.Builder node =
        PlanNode.of(
                (shared ? "Parallel " : "") + type + (join.equals("Inner") ? "" : part(" ", join)))
            .reads(
                step.has("Relation Name") ? step.path("Alias").asText() : "",
                step.path("Index Name").asText())
            .detail(
                part("on ", text(step, "Index Cond", "Hash Cond", "Merge Cond")),
                part("filter ", text(step, "Join Filter")),
                part("filter ", text(step, "Filter")),
                part("by ", text(step, "Sort Key", "Group Key")))
            .estimated(step.path("Plan Rows").asDouble(-1) * (shared ? shares : 1))
            .trait(
                Trait.FULL_SCAN,
                type.equals("Seq Scan")
                    || (type.startsWith("Index") && step.has("Filter") && !step.has("Index Cond")))
            .trait(Trait.SORT, type.equals("Sort"))
            .trait(Trait.PARTIAL_SORT, type.equals("Incremental Sort"))
            .trait(
                Trait.LIMIT,
                type.matches("Limit|Merge Join")
                    || join.matches("Semi|Anti")
                    || step.has("Subplan Name"))
            .trait(Trait.SPILL, spills(step))
            .trait(
                Trait.CROSS_JOIN,
                type.equals("Nested Loop") && !step.has("Join Filter") && pairsAll(children));
    double loops = step.path("Actual Loops").asDouble();
    if (loops > 0) {
      node.actual(
          step.path("Actual Rows").asDouble(-1) * (shared ? loops : 1),
          shared ? 1 : loops,
          step.path("Actual Total Time").asDouble(-1) * (shares > 1 ? 1 : loops));
    }
    if (loops > 0 && step.has("Rows Removed by Filter")) {
      node.examined(
          (step.path("Actual Rows").asDouble() + step.path("Rows Removed by Filter").asDouble())
              * (shared ? loops : 1));
    } else if (type.equals("Bitmap Heap Scan")) {
      node.examined(children.get(children.size() - 1).estimatedRows());
    } else if (type.equals("Seq Scan")) {
      node.examined(partitionRows.getOrDefault(step.path("Relation Name").asText(), -1.0));
    }
    return node.build(children);
  }

  /** The conditions, or lists of keys, under these names. */
  private static String text(JsonNode step, String... names) {
    return Stream.of(names)
        .filter(step::has)
        .map(step::get)
        .flatMap(value -> value.isArray() ? value.valueStream() : Stream.of(value))
        .map(JsonNode::asText)
        .collect(joining(", "));
  }

  private static boolean spills(JsonNode step) {
    return step.path("Sort Space Type").asText().equals("Disk")
        || step.path("Hash Batches").asInt() > 1
        || step.path("Disk Usage").asLong() > 0;
  }

  /**
   * Whether both sides of a loop have many rows, and the inner one does not depend on the outer.
   */
  private static boolean pairsAll(List<PlanNode> sides) {
    return sides.stream().allMatch(side -> side.estimatedRows() > 1)
        && sides
            .get(sides.size() - 1)
            .flatten()
            .noneMatch(
                inner ->
                    inner.detail().startsWith("on ") || inner.operation().equals("Function Scan"));
  }
}
