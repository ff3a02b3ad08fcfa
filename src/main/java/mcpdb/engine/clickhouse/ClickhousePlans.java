package mcpdb.engine.clickhouse;

import static java.util.stream.Collectors.joining;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import mcpdb.domain.plan.PlanNode;
import mcpdb.domain.text.Texts;
import mcpdb.engine.jdbc.Row;
import mcpdb.json.Json;

/** Reads the JSON form of ClickHouse's plans. */
final class ClickhousePlans {
  /** A table of a few granules is read whole whatever the filter. */
  private static final int MANY_GRANULES = 8;

  private static final double NARROWED = 0.9;
  private static final Set<String> PLUMBING = Set.of("Expression", "BuildRuntimeFilter");

  /** Steps above which a filter no longer applies to the table's own rows. */
  private static final Pattern BARRIER =
      Pattern.compile(".*(Join|Aggregat|Window|Limit|Creating).*");

  private final Map<String, Row> tables = new HashMap<>();

  /** From the rows of {@code sorting_keys.sql}. */
  ClickhousePlans(List<Row> keys) {
    keys.forEach(row -> tables.put(row.text("full_name"), row));
  }

  static Map<String, Object> top(String json) {
    return Json.map(Json.at(Json.list(Json.parse(json)).get(0), "Plan"));
  }

  /** The tables that are read, each as {@code database.name}. */
  static Stream<String> tablesIn(Map<String, Object> step) {
    return Stream.concat(
        step.containsKey("Indexes")
            ? Stream.of(Json.text(step.get("Description")))
            : Stream.empty(),
        inputs(step).stream().flatMap(ClickhousePlans::tablesIn));
  }

  private static List<Map<String, Object>> inputs(Map<String, Object> step) {
    return Json.list(step.get("Plans")).stream().map(Json::map).toList();
  }

  PlanNode node(Map<String, Object> step, boolean filterAbove) {
    String type = Json.text(step.get("Node Type"));
    String description = Json.text(step.get("Description"));
    boolean filtered = !BARRIER.matcher(type).matches() && (filterAbove || filters(step));
    if (step.containsKey("Indexes")) {
      return read(step, description, filtered);
    }
    List<PlanNode> children = inputs(step).stream().map(input -> node(input, filtered)).toList();
    if (PLUMBING.contains(type) && children.size() == 1) {
      return children.get(0);
    }
    boolean cross = type.equals("Join") && Json.text(step.get("Type")).matches("(?i)cross|comma");
    return new PlanNode(
        type,
        "",
        "",
        type.startsWith("ReadFrom")
            ? description
            : type.equals("Join")
                ? Json.text(step.get("Clauses")).replaceAll("__table\\d+\\.", "")
                : "",
        -1,
        -1,
        -1,
        -1,
        cross ? Set.of(PlanNode.Trait.CROSS_JOIN) : Set.of(),
        children);
  }

  /**
   * Whether the step applies a condition of the query's own, and not only one that a join hands
   * down.
   */
  private static boolean filters(Map<String, Object> step) {
    String condition =
        Json.text(step.get("Filter Column"))
            + Json.text(
                Json.at(step, "Prewhere info", "Prewhere filter", "Prewhere filter column"));
    return !condition.replaceAll("__applyFilter\\([^()]*\\)|and\\(|[, )]", "").isEmpty();
  }

  private PlanNode read(Map<String, Object> step, String fullName, boolean filtered) {
    List<Map<String, Object>> indexes =
        Json.list(step.get("Indexes")).stream()
            .map(Json::map)
            .filter(index -> index.containsKey("Selected Granules"))
            .toList();
    List<Map<String, Object>> narrowing =
        indexes.stream()
            .filter(index -> granules(index, "Selected") < granules(index, "Initial"))
            .toList();
    long all = indexes.isEmpty() ? 0 : granules(indexes.get(0), "Initial");
    long kept = indexes.stream().mapToLong(index -> granules(index, "Selected")).min().orElse(0);
    // A range on the key's first column that happens to cover the table has used the key.
    boolean searched =
        indexes.stream()
            .anyMatch(
                index ->
                    index.containsKey("Keys")
                        && Json.text(index.get("Search Algorithm")).equals("binary search"));
    Row table = tables.get(fullName);
    String key =
        table == null
            ? ""
            : table.text("sorting_key").isEmpty()
                ? "; no sorting key"
                : "; sorting key (" + table.text("sorting_key") + ")";
    return new PlanNode(
        Json.text(step.get("Node Type")),
        table == null ? fullName : table.text("name"),
        narrowing.stream()
            .map(index -> Json.text(index.getOrDefault("Name", index.get("Type"))))
            .collect(joining(", ")),
        kept + " of " + Texts.count(all, "granule") + key,
        -1,
        -1,
        -1,
        -1,
        filtered && !searched && all >= MANY_GRANULES && kept >= NARROWED * all
            ? Set.of(PlanNode.Trait.MISSES_SORTING_KEY)
            : Set.of(),
        List.of());
  }

  private static long granules(Map<String, Object> index, String which) {
    return Math.round(Json.figure(index.get(which + " Granules")));
  }
}
