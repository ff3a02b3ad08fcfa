package mcpdb.engine.search;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.health.Finding;
import mcpdb.domain.plan.Plan;
import mcpdb.domain.plan.PlanNode;
import mcpdb.domain.plan.QueryShape;
import mcpdb.domain.text.Texts;
import mcpdb.json.JsonSlice;
import mcpdb.validation.search.SearchBody;

/** A search's plan: the query as the engine rewrites it, or the profile of a real run. */
final class SearchPlans {
  private static final int DEEP_PAGE = 1000;
  private static final double SLOW_MILLIS = 100;
  private static final int MOST_INDICES = 3;

  private final String index;
  private final SearchBody body;
  private final List<Finding> findings = new ArrayList<>();

  SearchPlans(String index, SearchBody body) {
    this.index = index;
    this.body = body;
  }

  /** From the answer to {@link Api#VALIDATE}. */
  List<PlanNode> rewritten(JsonNode validation) {
    if (!validation.path("valid").asBoolean(true)) {
      String error = validation.findPath("error").asText("the query is not valid.");
      throw ToolException.failed(
          Texts.brief(error.replaceAll("(?:[a-z]\\w*+\\.){2,}+(?=[A-Z])", ""), 600));
    }
    if (validation.at("/_shards/total").asInt(-1) == 0 && index.contains("*")) {
      throw Response.unknownIndex(index);
    }
    if (body.hasAny("runtime_mappings", "derived")) {
      findings.add(Finding.info("fields that the body defines count as unmapped without analyze"));
    }
    if (body.hasAny("aggs", "aggregations", "sort", "knn", "retriever")) {
      findings.add(
          Finding.info("only the query was examined; analyze covers the rest of the body"));
    }
    if (validation.at("/_shards/failed").asInt() > 0) {
      findings.add(Finding.unchecked("some shards did not answer", "Call diagnose."));
    }
    Map<String, List<String>> indicesByQuery = new LinkedHashMap<>();
    for (JsonNode each : validation.path("explanations")) {
      indicesByQuery
          .computeIfAbsent(each.path("explanation").asText(""), query -> new ArrayList<>())
          .add(each.path("index").asText(""));
    }
    List<PlanNode> roots = new ArrayList<>();
    indicesByQuery.forEach(
        (query, indices) -> {
          String names =
              indices.size() > MOST_INDICES
                  ? Texts.count(indices.size(), "index")
                  : String.join(",", indices);
          roots.add(PlanNode.of("query").reads(names, "").detail(query).build(List.of()));
        });
    return roots;
  }

  /** From the answer to {@link Api#PROFILE}, of which only the slowest shard is shown. */
  List<PlanNode> profiled(Search.Result result) {
    result.gaps().forEach(gap -> findings.add(Finding.warning(gap, "")));
    JsonSlice shards = result.part("profile").get("shards");
    Comparator<PlanNode> byTime = Comparator.comparingDouble(PlanNode::millis);
    Optional<PlanNode> slowest = shards.trees().map(SearchPlans::shard).max(byTime);
    slowest.stream()
        .flatMap(PlanNode::flatten)
        .filter(step -> step.children().isEmpty() && step.millis() >= SLOW_MILLIS)
        .max(byTime)
        .ifPresent(this::blame);
    int count = shards.elements().size();
    String detail =
        (result.isLowerBound() ? "the count is a lower bound; " : "")
            + (count > 1 ? "slowest of " + count + " shards:" : "");
    PlanNode root =
        PlanNode.of("search")
            .reads(index, "")
            .detail(detail.replaceFirst("; $", ""))
            .actual((double) result.total(), -1, result.part("took").tree().asDouble(-1))
            .build(slowest.stream().toList());
    return List.of(root);
  }

  private void blame(PlanNode step) {
    findings.add(
        Finding.warning(
            "the slowest step, at %s ms, is %s %s"
                .formatted(
                    Texts.number(step.millis()), step.operation(), Texts.brief(step.detail(), 120)),
            "Narrow the search with a filter on an indexed field, such as a time range."));
  }

  /** {@code mistakes} are those that {@link FieldCheck} has found. */
  Plan plan(List<PlanNode> roots, List<String> mistakes) {
    mistakes.forEach(mistake -> findings.add(Finding.warning(mistake, "")));
    for (Clause clause : Clause.in(body)) {
      if (clause.kind().equals(Clause.SCRIPT)) {
        findings.add(
            Finding.warning(
                "a script query runs once for every document that the other clauses leave",
                "Index the computed value, or narrow the search with a filter."));
      } else if (clause.kind().equals("wildcard")
          ? clause.value().matches("(?s)[*?].+")
          : clause.kind().equals("regexp") && clause.value().startsWith(".")) {
        findings.add(
            Finding.warning(
                "a leading wildcard on " + clause.field() + " reads every term of the field",
                "Anchor the pattern at its start, or map the field as wildcard or with n-grams."));
      }
    }
    int from = body.count("from", 0);
    if (from >= DEEP_PAGE) {
      findings.add(
          Finding.warning(
              "from makes every shard rank " + from + " hits only to drop them",
              "Page with sort and search_after."));
    }
    Map<String, TableName> tables = Map.of(index, TableName.of(index));
    return new Plan(roots, new QueryShape(tables, List.of(), List.of(), false), findings);
  }

  private static PlanNode shard(JsonNode shard) {
    List<JsonNode> steps = new ArrayList<>();
    shard.at("/dfs/knn").forEach(knn -> knn.path("query").forEach(steps::add));
    double rewriting = 0;
    for (JsonNode search : shard.path("searches")) {
      search.path("query").forEach(steps::add);
      rewriting += search.path("rewrite_time").asDouble() / 1e6;
    }
    shard.path("aggregations").forEach(steps::add);
    List<PlanNode> nodes = new ArrayList<>(steps(steps.stream()));
    if (rewriting >= 1) {
      nodes.add(timed("rewrite", rewriting).build(List.of()));
    }
    JsonNode fetch = shard.path("fetch");
    steps(fetch.isObject() ? Stream.of(fetch) : fetch.valueStream())
        .forEach(step -> nodes.add(timed("fetch", step.millis()).build(List.of())));
    // The id is [node][index][shard].
    return timed("shard", nodes.stream().mapToDouble(PlanNode::millis).sum())
        .reads(shard.path("id").asText().replaceFirst("^\\[[^]]*]\\[([^]]*)]", "$1"), "")
        .build(nodes);
  }

  /** Slowest first, since only the first few are shown. */
  private static List<PlanNode> steps(Stream<JsonNode> profiled) {
    return profiled
        .map(SearchPlans::step)
        .sorted(Comparator.comparingDouble(PlanNode::millis).reversed())
        .toList();
  }

  private static PlanNode step(JsonNode step) {
    List<PlanNode> children = steps(step.path("children").valueStream());
    String type = step.path("type").asText();
    // A compound query's description only repeats those of its parts.
    boolean compound = !children.isEmpty() && type.endsWith("Query");
    return timed(type, step.path("time_in_nanos").asDouble(-1) / 1e6)
        .detail(compound ? "" : step.path("description").asText())
        .build(children);
  }

  private static PlanNode.Builder timed(String operation, double millis) {
    return PlanNode.of(operation).actual(-1, -1, millis);
  }
}
