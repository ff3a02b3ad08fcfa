package mcpdb.engine.mysql;

import static java.util.stream.Collectors.joining;
import static mcpdb.domain.text.Texts.part;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import mcpdb.domain.plan.PlanNode;
import mcpdb.domain.plan.PlanNode.Trait;
import mcpdb.json.Json;
import mcpdb.json.JsonTrees;

/**
 * Reads the JSON form of the plans of MariaDB and MySQL 5.7, in which a member's name says what
 * kind of step it is.
 */
final class MariadbPlans {
  private static final Map<String, String> ACCESS =
      Map.of(
          "ALL", "Table scan",
          "index", "Index scan",
          "range", "Index range scan",
          "ref", "Index lookup",
          "eq_ref", "Single-row index lookup",
          "const", "Constant row",
          "system", "Constant row");

  private static final Pattern EXPRESSION =
      Pattern.compile("(?md)^( *\"\\w*(?:condition|sort_key)\\w*\": )\"(.*)\"(,?)$");

  private MariadbPlans() {}

  /**
   * The plan does not show a LIMIT, which makes the steps below it stop short of their estimates.
   */
  static List<PlanNode> roots(String json, boolean limited) {
    List<PlanNode> steps = below(parse(json));
    return limited ? List.of(limit("Limit", steps)) : steps;
  }

  private static JsonNode parse(String json) {
    try {
      return JsonTrees.parse(json);
    } catch (Json.MalformedException e) {
      // Some versions do not escape the strings of a condition.
      return JsonTrees.parse(
          EXPRESSION
              .matcher(json)
              .replaceAll(
                  line ->
                      Matcher.quoteReplacement(
                          line.group(1) + Json.write(line.group(2)) + line.group(3))));
    }
  }

  private static List<PlanNode> below(JsonNode value) {
    return value.isArray()
        ? value.valueStream().flatMap(element -> below(element).stream()).toList()
        : value
            .propertyStream()
            .flatMap(member -> steps(member.getKey(), member.getValue()))
            .toList();
  }

  private static Stream<PlanNode> steps(String name, JsonNode step) {
    return switch (name) {
      case "table" -> Stream.of(table(step, MissingNode.getInstance()));
      case "block-nl-join" -> Stream.of(table(step.path("table"), step));
      case "nested_loop" -> {
        List<PlanNode> tables = below(step);
        yield tables.size() < 2
            ? tables.stream()
            : Stream.of(PlanNode.of("Nested loop").build(tables));
      }
      case "filesort" ->
          Stream.of(
              PlanNode.of("Sort")
                  .detail("by " + text(step, "sort_key"))
                  .actual(figure(step, "r_output_rows"), 1, figure(step, "r_total_time_ms"))
                  .trait(Trait.SORT, true)
                  .build(below(step)));
      case "ordering_operation" ->
          step.path("using_filesort").asBoolean()
              ? Stream.of(PlanNode.of("Sort").trait(Trait.SORT, true).build(below(step)))
              : below(step).stream();
      case "temporary_table" -> group("Temporary table", step);
      case "materialized", "materialized_from_subquery" -> group("Materialize", step);
      case "union_result", "recursive_union" -> group("Union", step);
      case "window_functions_computation" -> group("Window", step);
      case "subqueries" -> step.valueStream().map(query -> limit("Subquery", below(query)));
      case "query_block" ->
          step.has("message")
              ? Stream.of(table(step, MissingNode.getInstance()))
              : below(step).stream();
      default -> below(step).stream();
    };
  }

  private static Stream<PlanNode> group(String operation, JsonNode step) {
    return Stream.of(PlanNode.of(operation).build(below(step)));
  }

  private static PlanNode limit(String operation, List<PlanNode> children) {
    return PlanNode.of(operation).trait(Trait.LIMIT, true).build(children);
  }

  /** {@code join} is the join buffer through which the table is read, or missing. */
  private static PlanNode table(JsonNode step, JsonNode join) {
    if (step.has("message")) {
      return PlanNode.of(text(step, "message"))
          .trait(Trait.NO_ROWS, text(step, "message").matches("(?i)(impossible|no matching).*"))
          .build(List.of());
    }
    String access = text(step, "access_type");
    String filter = text(step, "attached_condition");
    String refs = step.path("ref").valueStream().map(JsonNode::asText).collect(joining(", "));
    List<PlanNode> children = below(step);
    double kept = figure(step, "filtered");
    // A condition with neither an index nor a histogram is taken to keep every row, and the figure
    // does not say which of several had one. A derived table is taken to have all the rows of its
    // input.
    boolean guessed =
        (!filter.isEmpty() && !access.equals("range") && (kept >= 100 || filter.contains(" and ")))
            || !children.isEmpty()
            || kept < 0
            || !step.has("rows");
    double read = figure(step, "r_rows");
    double millis = figure(step, "r_table_time_ms");
    return PlanNode.of(ACCESS.getOrDefault(access, access))
        .reads(text(step, "table_name"), text(step, "key"))
        .detail(
            part("on ", refs),
            part("on ", text(step, "index_condition")),
            part("filter ", filter),
            part("join on ", text(join, "attached_condition")))
        .estimated(guessed ? -1 : figure(step, "rows") * kept / 100)
        .actual(
            read < 0 ? -1 : read * step.path("r_filtered").asDouble() / 100,
            figure(step, "r_loops"),
            millis < 0 ? -1 : millis + step.path("r_other_time_ms").asDouble())
        .examined(
            read >= 0 ? read : figure(step, step.has("rows") ? "rows" : "rows_examined_per_scan"))
        .trait(Trait.REPEATED, !join.isEmpty() || step.has("using_join_buffer"))
        .trait(Trait.FULL_SCAN, access.matches("(hash_)?(ALL|index)"))
        .trait(
            Trait.CROSS_JOIN, !join.isEmpty() && !join.has("attached_condition") && refs.isEmpty())
        .build(children);
  }

  private static double figure(JsonNode step, String name) {
    return step.path(name).asDouble(-1);
  }

  private static String text(JsonNode step, String name) {
    return step.path(name).asText("").replace("`", "");
  }
}
