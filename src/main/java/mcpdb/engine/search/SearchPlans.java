package mcpdb.engine.search;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.health.Finding;
import mcpdb.domain.plan.Plan;
import mcpdb.domain.plan.PlanNode;
import mcpdb.domain.plan.QueryShape;
import mcpdb.domain.text.Texts;
import mcpdb.json.Json;
import mcpdb.json.JsonSlice;
import org.jspecify.annotations.Nullable;

/** A search's plan: the query as the engine rewrites it, or the profile of a real run. */
record SearchPlans(Search search) {
  private static final int DEEP_PAGE = 1000;
  private static final double SLOW_MILLIS = 100;
  private static final int MOST_INDICES = 3;

  Plan explain(boolean analyze) {
    List<Finding> findings = new ArrayList<>();
    List<PlanNode> roots = analyze ? profile(findings) : rewrite(findings);
    new FieldCheck(search)
        .mistakes()
        .forEach(mistake -> findings.add(Finding.warning(mistake, "")));
    for (Clause clause : Clause.in(search.body())) {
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
    int from = search.body().count("from", 0);
    if (from >= DEEP_PAGE) {
      findings.add(
          Finding.warning(
              "from makes every shard rank " + from + " hits only to drop them",
              "Page with sort and search_after."));
    }
    return new Plan(
        roots,
        new QueryShape(
            Map.of(search.index(), TableName.of(search.index())), List.of(), List.of(), false),
        findings);
  }

  private List<PlanNode> rewrite(List<Finding> findings) {
    Map<String, JsonSlice> members = search.body().members();
    if (search.body().has("runtime_mappings") || search.body().has("derived")) {
      findings.add(Finding.info("fields that the body defines count as unmapped without analyze"));
    }
    if (members.keySet().retainAll(Set.of("query"))
        && Stream.of("aggs", "aggregations", "sort", "knn", "retriever")
            .anyMatch(search.body()::has)) {
      findings.add(
          Finding.info("only the query was examined; analyze covers the rest of the body"));
    }
    Map<String, Object> result =
        search
            .cluster()
            .send(
                search.lease(),
                Api.VALIDATE.withBody(
                    members.isEmpty() ? "" : JsonSlice.object(members), search.index()))
            .tree();
    List<?> explanations = Json.list(result.get("explanations"));
    if (Json.text(result.get("valid")).equals("false")) {
      String error =
          Stream.concat(Stream.of(result), explanations.stream())
              .map(each -> Json.text(Json.at(each, "error")))
              .filter(text -> !text.isEmpty())
              .findFirst()
              .orElse("the query is not valid.");
      throw ToolException.failed(
          Texts.brief(error.replaceAll("(?:[a-z]\\w*+\\.){2,}+(?=[A-Z])", ""), 600));
    }
    if (Json.figure(Json.at(result, "_shards", "total")) == 0 && search.index().contains("*")) {
      throw Response.unknownIndex(search.index());
    }
    if (Json.figure(Json.at(result, "_shards", "failed")) > 0) {
      findings.add(Finding.unchecked("some shards did not answer", "Call diagnose."));
    }
    Map<String, List<String>> indicesByQuery = new LinkedHashMap<>();
    explanations.forEach(
        each ->
            indicesByQuery
                .computeIfAbsent(Json.text(Json.at(each, "explanation")), key -> new ArrayList<>())
                .add(Json.text(Json.at(each, "index"))));
    return indicesByQuery.entrySet().stream()
        .map(
            entry ->
                node(
                    "query",
                    entry.getValue().size() > MOST_INDICES
                        ? Texts.count(entry.getValue().size(), "index")
                        : String.join(",", entry.getValue()),
                    entry.getKey(),
                    -1,
                    -1,
                    List.of()))
        .toList();
  }

  private List<PlanNode> profile(List<Finding> findings) {
    Search.Result result = search.send(Api.PROFILE, search.size(search.lease().limits().maxRows()));
    result.gaps().forEach(gap -> findings.add(Finding.warning(gap, "")));
    List<PlanNode> slowest = new ArrayList<>();
    AtomicInteger shards = new AtomicInteger();
    result
        .part("profile")
        .get("shards")
        .each(
            (none, json) -> {
              PlanNode shard = shard(json.tree());
              if (shards.getAndIncrement() == 0 || shard.millis() > slowest.get(0).millis()) {
                slowest.clear();
                slowest.add(shard);
              }
              return true;
            });
    slowest.stream()
        .flatMap(PlanNode::flatten)
        .filter(step -> step.children().isEmpty() && step.millis() >= SLOW_MILLIS)
        .max(Comparator.comparingDouble(PlanNode::millis))
        .ifPresent(
            step ->
                findings.add(
                    Finding.warning(
                        "the slowest step, at "
                            + Texts.number(step.millis())
                            + " ms, is "
                            + step.operation()
                            + " "
                            + Texts.brief(step.detail(), 120),
                        "Narrow the search with a filter on an indexed field, such as a time range.")));
    String detail =
        (result.isLowerBound() ? "the count is a lower bound; " : "")
            + (shards.get() > 1 ? "slowest of " + shards + " shards:" : "");
    return List.of(
        node(
            "search",
            search.index(),
            detail.replaceFirst("; $", ""),
            (double) result.total(),
            Json.figure(result.part("took").tree()),
            slowest));
  }

  private static PlanNode shard(@Nullable Object shard) {
    List<Object> steps = new ArrayList<>();
    Json.list(Json.at(shard, "dfs", "knn"))
        .forEach(knn -> steps.addAll(Json.list(Json.at(knn, "query"))));
    double rewriting = 0;
    for (Object each : Json.list(Json.at(shard, "searches"))) {
      steps.addAll(Json.list(Json.at(each, "query")));
      rewriting += Math.max(0, Json.figure(Json.at(each, "rewrite_time"))) / 1e6;
    }
    steps.addAll(Json.list(Json.at(shard, "aggregations")));
    List<PlanNode> nodes = new ArrayList<>(steps(steps));
    if (rewriting >= 1) {
      nodes.add(node("rewrite", "", "", -1, rewriting, List.of()));
    }
    Object fetch = Json.at(shard, "fetch");
    steps(fetch instanceof Map<?, ?> ? List.of(fetch) : Json.list(fetch))
        .forEach(step -> nodes.add(node("fetch", "", "", -1, step.millis(), List.of())));
    // The id is [node][index][shard].
    return node(
        "shard",
        Json.text(Json.at(shard, "id")).replaceFirst("^\\[[^]]*]\\[([^]]*)]", "$1"),
        "",
        -1,
        nodes.stream().mapToDouble(PlanNode::millis).sum(),
        nodes);
  }

  /** Slowest first, since only the first few are shown. */
  private static List<PlanNode> steps(List<?> profiled) {
    return profiled.stream()
        .map(
            step -> {
              List<PlanNode> children = steps(Json.list(Json.at(step, "children")));
              String type = Json.text(Json.at(step, "type"));
              // A compound query's description only repeats those of its parts.
              String description =
                  children.isEmpty() || !type.endsWith("Query")
                      ? Json.text(Json.at(step, "description"))
                      : "";
              return node(
                  type,
                  "",
                  description,
                  -1,
                  Json.figure(Json.at(step, "time_in_nanos")) / 1e6,
                  children);
            })
        .sorted(Comparator.comparingDouble(PlanNode::millis).reversed())
        .toList();
  }

  private static PlanNode node(
      String operation,
      String relation,
      String detail,
      double rows,
      double millis,
      List<PlanNode> children) {
    return new PlanNode(operation, relation, "", detail, -1, rows, -1, millis, Set.of(), children);
  }
}
