package mcpdb.engine.clickhouse;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import mcpdb.domain.plan.PlanNode;
import mcpdb.domain.plan.PlanNode.Trait;
import mcpdb.domain.text.Texts;
import mcpdb.engine.sql.Row;
import mcpdb.json.JsonTrees;

/** Reads the JSON form of ClickHouse's plans. */
final class ClickhousePlans {
  /** A table of a few granules is read whole whatever the filter. */
  private static final int MANY_GRANULES = 8;

  private static final double NARROWED = 0.9;
  private static final Set<String> PLUMBING = Set.of("Expression", "BuildRuntimeFilter");

  /** Steps above which a filter no longer applies to the table's own rows. */
  private static final Pattern BARRIER =
      Pattern.compile(".*(Join|Aggregat|Window|Limit|Creating).*");

  /** How a plan words a table. */
  private record Source(String name, String sortingKey) {}

  private final Map<String, Source> tables = new HashMap<>();

  /** From the rows of {@code sorting_keys.sql}. */
  ClickhousePlans(List<Row> keys) {
    keys.forEach(row -> add(row.text("full_name"), row.text("name"), row.text("sorting_key")));
  }

  void add(String fullName, String name, String sortingKey) {
    tables.put(
        fullName,
        new Source(
            name, sortingKey.isEmpty() ? "no sorting key" : "sorting key (" + sortingKey + ")"));
  }

  static JsonNode top(String json) {
    return JsonTrees.parse(json).path(0).path("Plan");
  }

  /** The tables that are read, each as {@code database.name}. */
  static Stream<String> tablesIn(JsonNode top) {
    return top.findParents("Indexes").stream().map(read -> read.path("Description").asText());
  }

  PlanNode node(JsonNode step, boolean filterAbove) {
    String type = step.path("Node Type").asText();
    String description = step.path("Description").asText();
    boolean filtered = !BARRIER.matcher(type).matches() && (filterAbove || filters(step));
    if (step.has("Indexes")) {
      return read(step, tables.getOrDefault(description, new Source(description, "")), filtered);
    }
    List<PlanNode> children =
        step.path("Plans").valueStream().map(input -> node(input, filtered)).toList();
    if (PLUMBING.contains(type) && children.size() == 1) {
      return children.get(0);
    }
    boolean join = type.equals("Join");
    return PlanNode.of(type)
        .detail(
            type.startsWith("ReadFrom") ? description : "",
            join ? step.path("Clauses").asText().replaceAll("__table\\d+\\.", "") : "")
        .trait(Trait.CROSS_JOIN, join && step.path("Type").asText().matches("(?i)cross|comma"))
        .build(children);
  }

  /**
   * Whether the step applies a condition of the query's own, and not only one that a join or a
   * limited sort hands down.
   */
  private static boolean filters(JsonNode step) {
    String condition =
        step.path("Filter Column").asText()
            + step.at("/Prewhere info/Prewhere filter/Prewhere filter column").asText();
    return !condition.replaceAll("__(apply|topK)Filter\\([^()]*\\)|and\\(|[, )]", "").isEmpty();
  }

  private static PlanNode read(JsonNode step, Source table, boolean filtered) {
    List<JsonNode> indexes = step.path("Indexes").findParents("Selected Granules");
    String narrowing =
        indexes.stream()
            .filter(index -> granules(index, "Selected") < granules(index, "Initial"))
            .map(index -> index.path(index.has("Name") ? "Name" : "Type").asText())
            .collect(joining(", "));
    long all = indexes.isEmpty() ? 0 : granules(indexes.get(0), "Initial");
    long kept = indexes.stream().mapToLong(index -> granules(index, "Selected")).min().orElse(0);
    // A range on the key's first column that happens to cover the table has used the key.
    boolean searched =
        indexes.stream()
            .filter(index -> index.has("Keys"))
            .anyMatch(index -> index.path("Search Algorithm").asText().equals("binary search"));
    return PlanNode.of(step.path("Node Type").asText())
        .reads(table.name(), narrowing)
        .detail(kept + " of " + Texts.count(all, "granule"), table.sortingKey())
        .trait(Trait.MANY_BLOCKS, kept >= MANY_GRANULES)
        .trait(
            Trait.MISSES_SORTING_KEY,
            filtered && !searched && all >= MANY_GRANULES && kept >= NARROWED * all)
        .build(List.of());
  }

  private static long granules(JsonNode index, String which) {
    return index.path(which + " Granules").asLong(-1);
  }
}
