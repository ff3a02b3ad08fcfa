package mcpdb.engine.mongodb;

import static java.util.stream.Collectors.joining;
import static mcpdb.engine.mongodb.Documents.doc;
import static mcpdb.engine.mongodb.Documents.figure;
import static mcpdb.engine.mongodb.Documents.text;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import mcpdb.domain.call.Lease;
import mcpdb.domain.health.Finding;
import mcpdb.domain.plan.Plan;
import mcpdb.domain.plan.PlanNode;
import mcpdb.domain.plan.PlanNode.Trait;
import mcpdb.domain.text.Texts;
import mcpdb.json.Json;
import org.bson.BsonDocument;
import org.jspecify.annotations.Nullable;

/**
 * Turns the reply of explain into a plan: from either execution engine, for a find or a pipeline,
 * on one server or on shards.
 */
final class MongoPlans {
  private static final int MANY_DOCUMENTS = 5000;
  private static final int ESTIMATE_SAMPLE = 1000;
  private static final int ESTIMATE_MILLIS = 1000;

  /**
   * A lookup is repeated for each document; advice needs to know only that it is more than once.
   */
  private static final int REPEATED = 2;

  private final String collection;
  private final boolean limited;
  private final List<Finding> findings = new ArrayList<>();
  private final Supplier<Double> estimate;

  private MongoPlans(String collection, boolean limited, Supplier<Double> estimate) {
    this.collection = collection;
    this.limited = limited;
    this.estimate = estimate;
  }

  static Plan explain(
      Commands commands, MongoCatalog catalog, Lease lease, Query query, boolean analyze) {
    Map<String, Object> reply =
        commands.ask(
            lease,
            commands.database(),
            doc(
                "explain",
                query.command(),
                "verbosity",
                analyze ? "executionStats" : "queryPlanner"));
    MongoFailures.checkExecuted(reply, lease);
    CollectionInfo info = catalog.require(lease, query.collection());
    MongoPlans plans =
        new MongoPlans(
            info.isView() ? text(info.options(), "viewOn") : info.name(),
            query.isLimited(),
            () ->
                analyze
                    ? -1
                    : estimate(
                        commands,
                        lease,
                        query,
                        catalog.counts(lease, List.of(info)).getOrDefault(info.name(), -1L)));
    List<PlanNode> roots = plans.roots(reply);
    if (info.isView()) {
      plans.findings.add(
          Finding.info(
              info.name()
                  + " is a view: for advice on indexes, explain the same filter on "
                  + text(info.options(), "viewOn")));
    }
    return new Plan(roots, query.shape(), plans.findings);
  }

  /** MongoDB gives no row estimates, and without one every scan would seem to need an index. */
  private static double estimate(Commands commands, Lease lease, Query query, long rows) {
    List<BsonDocument> filters = query.filters();
    if (rows < MANY_DOCUMENTS
        || query.comparisons().isEmpty()
        || filters.stream().anyMatch(filter -> ExtendedJson.write(filter).contains("\"$expr\""))) {
      return -1;
    }
    int size = (int) Math.min(ESTIMATE_SAMPLE, rows / 25);
    AtomicInteger kept = new AtomicInteger();
    boolean done =
        commands.briefly(
            lease,
            Documents.aggregate(
                query.collection(),
                List.of(
                    doc("$sample", doc("size", size)),
                    doc("$match", doc("$and", filters)),
                    doc("$count", "n"))),
            ESTIMATE_MILLIS,
            count -> {
              kept.set(count.getNumber("n").intValue());
              return true;
            });
    // A handful of hits says only that the filter is selective.
    return done && kept.get() >= 10 ? (double) rows * kept.get() / size : -1;
  }

  private List<PlanNode> roots(@Nullable Object reply) {
    if (Json.at(reply, "shards") instanceof Map<?, ?> shards) {
      return shards.entrySet().stream()
          .map(shard -> shard(String.valueOf(shard.getKey()), roots(shard.getValue())))
          .toList();
    }
    if (Json.at(reply, "stages") instanceof List<?> stages) {
      List<PlanNode> below = List.of();
      for (Object stage : stages) {
        below =
            Json.at(stage, "$cursor") == null
                ? List.of(pipelineStage(Json.map(stage), below))
                : roots(Json.at(stage, "$cursor"));
      }
      return below;
    }
    Object plan = Json.at(reply, "queryPlanner", "winningPlan");
    return plan == null
        ? List.of()
        : List.of(tree(plan, Json.at(reply, "executionStats", "executionStages")));
  }

  private static PlanNode shard(String name, List<PlanNode> children) {
    return new PlanNode("shard " + name, "", "", "", -1, -1, -1, -1, Set.of(), children);
  }

  /**
   * The classic engine's figures come in a tree like the plan; the slot-based one's in another,
   * which refers to the plan by number.
   */
  private PlanNode tree(@Nullable Object plan, @Nullable Object executed) {
    Object slotBased = Json.at(plan, "queryPlan");
    Map<String, Object> figures = new HashMap<>();
    if (slotBased != null) {
      number(executed, figures);
    }
    return step(
        Json.map(slotBased != null ? slotBased : executed != null ? executed : plan), figures);
  }

  private static void number(@Nullable Object stage, Map<String, Object> figures) {
    if (stage != null) {
      figures.putIfAbsent(text(stage, "planNodeId"), stage);
      inputs(Json.map(stage)).forEach(input -> number(input, figures));
    }
  }

  private static List<Map<String, Object>> inputs(Map<String, Object> stage) {
    return Stream.concat(
            Stream.of("inputStage", "outerStage", "innerStage", "thenStage", "elseStage")
                .map(stage::get),
            Json.list(stage.get("inputStages")).stream())
        .filter(Objects::nonNull)
        .map(Json::map)
        .toList();
  }

  private PlanNode step(Map<String, Object> stage, Map<String, Object> figures) {
    String operation = text(stage, "stage");
    Object run = figures.getOrDefault(text(stage, "planNodeId"), stage);
    List<PlanNode> children =
        new ArrayList<>(inputs(stage).stream().map(input -> step(input, figures)).toList());
    for (Object shard : Json.list(stage.get("shards"))) {
      Object executed = Json.at(shard, "executionStages");
      children.add(
          shard(text(shard, "shardName"), List.of(tree(Json.at(shard, "winningPlan"), executed))));
    }
    if (operation.startsWith("EQ_LOOKUP")) {
      String namespace = text(stage, "foreignCollection");
      return lookup(
          operation,
          namespace.substring(namespace.indexOf('.') + 1),
          text(stage, "indexName"),
          text(stage, "strategy") + " on " + text(stage, "foreignField"),
          -1,
          children);
    }
    double returned = figure(run, "nReturned");
    double examined = Math.max(figure(run, "docsExamined"), figure(run, "keysExamined"));
    boolean fetch = operation.equals("FETCH");
    boolean scan = operation.equals("COLLSCAN") || (fetch && isWholeIndex(stage.get("inputStage")));
    Set<Trait> traits = EnumSet.noneOf(Trait.class);
    // A scan that a limit soon ended read little, however large the collection is.
    if (scan && !(limited && examined >= 0 && examined < MANY_DOCUMENTS)) {
      traits.add(Trait.FULL_SCAN);
    }
    if (operation.equals("SORT")) {
      traits.add(Trait.SORT);
    }
    if (operation.equals("LIMIT")) {
      traits.add(Trait.LIMIT);
    }
    if (Documents.flag(run, "usedDisk")) {
      traits.add(Trait.SPILL);
    }
    if (fetch && !scan && examined >= MANY_DOCUMENTS && returned <= examined / 10) {
      findings.add(
          Finding.warning(
              "the index leaves "
                  + Texts.number(examined)
                  + " documents to fetch, of which the filter keeps "
                  + Texts.number(returned),
              "Use an index that also holds the fields of "
                  + Texts.brief(text(stage, "filter"), 200)));
    }
    String detail =
        Stream.of(
                examined > returned ? Texts.number(examined) + " examined" : "",
                bounds(stage),
                text(stage, "filter"),
                text(stage, "sortPattern"),
                stage.containsKey("limitAmount") ? "first " + text(stage, "limitAmount") : "")
            .filter(part -> !part.isEmpty() && !part.equals("{}"))
            .collect(joining(" "));
    return new PlanNode(
        operation,
        scan || fetch || children.isEmpty() ? collection : "",
        text(stage, "indexName"),
        detail,
        scan && stage.containsKey("filter") ? estimate.get() : -1,
        returned,
        -1,
        figure(run, "executionTimeMillisEstimate"),
        traits,
        children);
  }

  /** Whether the first key is unbounded, or spans every string as for a pattern with no prefix. */
  private static boolean isWholeIndex(@Nullable Object stage) {
    return Json.map(Json.at(stage, "indexBounds")).values().stream()
        .limit(1)
        .flatMap(ranges -> Json.list(ranges).stream())
        .anyMatch(
            range ->
                Set.of("[MinKey, MaxKey]", "[MaxKey, MinKey]", "[\"\", {})")
                    .contains(Json.text(range)));
  }

  private static String bounds(Map<String, Object> stage) {
    return Json.map(stage.get("indexBounds")).entrySet().stream()
        .map(
            key ->
                key.getKey()
                    + " "
                    + Json.list(key.getValue()).stream().map(Json::text).collect(joining(" ")))
        .filter(key -> !key.matches(".* \\[M..Key, M..Key]"))
        .collect(joining(", "));
  }

  private PlanNode pipelineStage(Map<String, Object> stage, List<PlanNode> below) {
    String name =
        stage.keySet().stream().filter(key -> key.startsWith("$")).findFirst().orElse("stage");
    Object body = stage.get(name);
    double millis = figure(stage, "executionTimeMillisEstimate");
    if (name.equals("$lookup")) {
      double examined = figure(stage, "totalDocsExamined");
      return lookup(
          name,
          text(body, "from"),
          Json.list(stage.get("indexesUsed")).stream().map(Json::text).collect(joining(", ")),
          ((examined < 0 ? "" : Texts.number(examined) + " examined ")
                  + (Json.at(body, "foreignField") == null
                      ? ""
                      : "on " + text(body, "foreignField")))
              .strip(),
          millis,
          below);
    }
    Set<Trait> traits = EnumSet.noneOf(Trait.class);
    if (name.equals("$sort")) {
      traits.add(Trait.SORT);
    }
    if (name.equals("$limit")) {
      traits.add(Trait.LIMIT);
    }
    if (Documents.flag(stage, "usedDisk")) {
      traits.add(Trait.SPILL);
    }
    return new PlanNode(
        name, "", "", Json.text(body), -1, figure(stage, "nReturned"), -1, millis, traits, below);
  }

  /**
   * One that names no index is taken for a scan; advice still checks the other collection's
   * indexes.
   */
  private PlanNode lookup(
      String operation,
      String from,
      String index,
      String detail,
      double millis,
      List<PlanNode> children) {
    return new PlanNode(
        operation,
        from,
        index,
        detail,
        -1,
        -1,
        REPEATED,
        millis,
        index.isEmpty() && !from.equals(collection) ? Set.of(Trait.FULL_SCAN) : Set.of(),
        children);
  }
}
