package mcpdb.engine.mysql;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import mcpdb.domain.plan.PlanNode;
import mcpdb.json.Json;
import org.jspecify.annotations.Nullable;

/**
 * Reads the JSON form of MariaDB's plans, in which a member's name says what kind of step it is.
 */
final class MariadbPlans {
  private static final Map<String, String> ACCESS =
      Map.of(
          "ALL",
          "Table scan",
          "index",
          "Index scan",
          "range",
          "Index range scan",
          "ref",
          "Index lookup",
          "eq_ref",
          "Single-row index lookup",
          "const",
          "Constant row",
          "system",
          "Constant row");

  private static final Pattern EXPRESSION =
      Pattern.compile("(?md)^( *\"\\w*(?:condition|sort_key)\\w*\": )\"(.*)\"(,?)$");

  private MariadbPlans() {}

  /**
   * The plan does not show a LIMIT, which makes the steps below it stop short of their estimates.
   */
  static List<PlanNode> roots(String json, boolean limited) {
    return limited
        ? List.of(group("Limit", Set.of(PlanNode.Trait.LIMIT), parse(json)))
        : parse(json);
  }

  private static List<PlanNode> parse(String json) {
    try {
      return below(Json.parse(json));
    } catch (Json.MalformedException e) {
      // Some versions do not escape the strings of a condition.
      return below(
          Json.parse(
              EXPRESSION
                  .matcher(json)
                  .replaceAll(
                      line ->
                          Matcher.quoteReplacement(
                              line.group(1) + Json.write(line.group(2)) + line.group(3)))));
    }
  }

  private static List<PlanNode> below(@Nullable Object value) {
    List<PlanNode> nodes = new ArrayList<>();
    Json.list(value).forEach(element -> nodes.addAll(below(element)));
    Json.map(value).forEach((name, member) -> nodes.addAll(steps(name, member)));
    return nodes;
  }

  private static List<PlanNode> steps(String name, Object member) {
    Map<String, Object> step = Json.map(member);
    return switch (name) {
      case "table" -> List.of(table(step, Map.of()));
      case "block-nl-join" -> List.of(table(Json.map(step.get("table")), step));
      case "nested_loop" -> {
        List<PlanNode> tables = below(member);
        yield tables.size() < 2 ? tables : List.of(group("Nested loop", Set.of(), tables));
      }
      case "filesort" ->
          List.of(
              new PlanNode(
                  "Sort",
                  "",
                  "",
                  "by " + text(step, "sort_key"),
                  -1,
                  Json.figure(step.get("r_output_rows")),
                  1,
                  Json.figure(step.get("r_total_time_ms")),
                  Set.of(PlanNode.Trait.SORT),
                  below(step)));
      case "temporary_table" -> List.of(group("Temporary table", Set.of(), below(step)));
      case "materialized" -> List.of(group("Materialize", Set.of(), below(step)));
      case "union_result", "recursive_union" -> List.of(group("Union", Set.of(), below(step)));
      case "window_functions_computation" -> List.of(group("Window", Set.of(), below(step)));
      case "subqueries" ->
          Json.list(member).stream()
              .map(query -> group("Subquery", Set.of(PlanNode.Trait.LIMIT), below(query)))
              .toList();
      default -> below(member);
    };
  }

  private static PlanNode group(
      String operation, Set<PlanNode.Trait> traits, List<PlanNode> children) {
    return new PlanNode(operation, "", "", "", -1, -1, -1, -1, traits, children);
  }

  /** {@code join} is the join buffer through which the table is read, or empty. */
  private static PlanNode table(Map<String, Object> step, Map<String, Object> join) {
    if (step.containsKey("message")) {
      return group(text(step, "message"), Set.of(), List.of());
    }
    String access = text(step, "access_type");
    String filter = text(step, "attached_condition");
    String refs = Json.list(step.get("ref")).stream().map(Json::text).collect(joining(", "));
    String detail =
        Stream.of(
                part("on ", refs),
                part("on ", text(step, "index_condition")),
                part("filter ", filter),
                part("join on ", text(join, "attached_condition")))
            .filter(each -> !each.isEmpty())
            .collect(joining("; "));
    Set<PlanNode.Trait> traits = EnumSet.noneOf(PlanNode.Trait.class);
    if (access.matches("(hash_)?(ALL|index)")) {
      traits.add(PlanNode.Trait.FULL_SCAN);
    }
    if (!join.isEmpty() && !join.containsKey("attached_condition") && refs.isEmpty()) {
      traits.add(PlanNode.Trait.CROSS_JOIN);
    }
    List<PlanNode> children = below(step);
    double kept = Json.figure(step.get("filtered"));
    // A condition with neither an index nor a histogram is taken to keep every row, and the figure
    // does not say which
    // of several had one. A derived table is taken to have all the rows of its input.
    boolean guessed =
        (!filter.isEmpty() && !access.equals("range") && (kept >= 100 || filter.contains(" and ")))
            || !children.isEmpty()
            || kept < 0;
    double read = Json.figure(step.get("r_rows"));
    double millis = Json.figure(step.get("r_table_time_ms"));
    return new PlanNode(
        ACCESS.getOrDefault(access, access),
        text(step, "table_name"),
        text(step, "key"),
        detail,
        guessed ? -1 : Json.figure(step.get("rows")) * kept / 100,
        read < 0 ? -1 : read * Math.max(0, Json.figure(step.get("r_filtered"))) / 100,
        Json.figure(step.get("r_loops")),
        millis < 0 ? -1 : millis + Math.max(0, Json.figure(step.get("r_other_time_ms"))),
        traits,
        children);
  }

  private static String part(String lead, String text) {
    return text.isEmpty() ? "" : lead + text;
  }

  private static String text(Map<String, Object> step, String name) {
    return Json.text(step.get(name)).replace("`", "");
  }
}
