package mcpdb.engine.mongodb;

import static java.util.stream.Collectors.joining;
import static mcpdb.engine.mongodb.Documents.doc;
import static mcpdb.engine.mongodb.Documents.names;
import static mcpdb.engine.mongodb.Documents.text;
import static mcpdb.engine.mongodb.Documents.texts;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mcpdb.domain.call.Lease;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.health.Finding;
import mcpdb.domain.plan.Plan;
import mcpdb.domain.plan.PlanNode;
import mcpdb.domain.plan.PlanNode.Trait;
import mcpdb.domain.text.Texts;
import org.bson.BsonDocument;
import org.bson.RawBsonDocument;

/**
 * Turns the reply of explain into a plan: from either execution engine, for a find or a pipeline,
 * on one server or on shards.
 */
final class MongoPlans {
  private static final int MANY_DOCUMENTS = 5000;
  private static final int ESTIMATE_SAMPLE = 1000;
  private static final int ESTIMATE_MILLIS = 1000;
  private static final String MILLIS = "executionTimeMillisEstimate";
  private static final List<String> INPUTS =
      List.of("inputStage", "outerStage", "innerStage", "thenStage", "elseStage");

  private final String collection;
  private final boolean limited;
  private final List<Finding> findings = new ArrayList<>();
  private final Estimates estimates;

  /** How many documents pass a part of the filter; -1 if that is not known. */
  interface Estimates {
    /** {@code fields} are those of the part, or empty for the whole. */
    double kept(Set<String> fields);
  }

  private MongoPlans(String collection, boolean limited, Estimates estimates) {
    this.collection = collection;
    this.limited = limited;
    this.estimates = estimates;
  }

  static JsonNode ask(Commands commands, Query query, boolean analyze) {
    JsonNode reply =
        commands.ask(
            doc(
                "explain",
                query.command(),
                "verbosity",
                analyze ? "executionStats" : "queryPlanner"));
    checkExecuted(reply, commands.lease());
    return reply;
  }

  static Plan read(JsonNode reply, Query query, CollectionInfo info, Estimates estimates) {
    String source = info.options().path("viewOn").asText(info.name());
    MongoPlans plans = new MongoPlans(source, query.isLimited(), estimates);
    List<PlanNode> roots = plans.roots(reply);
    if (info.isView()) {
      plans.findings.add(
          Finding.info(
              info.name()
                  + " is a view: for advice on indexes, explain the same filter on "
                  + source));
    }
    return new Plan(roots, MongoShapes.of(query), plans.findings);
  }

  /** An explain whose run failed or ran out of time still succeeds, with counts that stop short. */
  static void checkExecuted(JsonNode reply, Lease lease) {
    if (!reply.path("executionSuccess").asBoolean(true)) {
      // The lease may have stopped it first.
      lease.checkActive();
      int code = reply.path("errorCode").asInt();
      throw code == MongoFailures.TIME_LIMIT
          ? lease.timedOut()
          : ToolException.failed(text(reply.path("errorMessage")) + " [" + code + "]");
    }
    reply
        .valueStream()
        .filter(part -> !part.equals(reply.path("command")))
        .forEach(part -> checkExecuted(part, lease));
  }

  /** MongoDB gives no row estimates, and without one every scan would seem to need an index. */
  static double estimate(Commands commands, Query query, Set<String> fields, long rows) {
    List<BsonDocument> filters =
        fields.isEmpty()
            ? query.filters()
            : query.comparisons().stream()
                .filter(test -> test.use().isPresent() && fields.contains(test.field()))
                .map(test -> doc(test.field(), new BsonDocument(test.operator(), test.value())))
                .toList();
    if (rows < MANY_DOCUMENTS
        || filters.isEmpty()
        || query.comparisons().isEmpty()
        || filters.stream().anyMatch(filter -> ExtendedJson.write(filter).contains("\"$expr\""))) {
      return -1;
    }
    int size = (int) Math.min(ESTIMATE_SAMPLE, rows / 25);
    List<BsonDocument> stages =
        List.of(
            doc("$sample", doc("size", size)),
            doc("$match", doc("$and", filters)),
            doc("$count", "n"));
    List<RawBsonDocument> counted = new ArrayList<>();
    commands.briefly(
        Documents.aggregate(query.collection(), stages), ESTIMATE_MILLIS, counted::add);
    int kept = counted.isEmpty() ? 0 : counted.get(0).getNumber("n").intValue();
    // A handful of hits says only that the filter is selective.
    return kept >= 10 ? (double) rows * kept / size : -1;
  }

  private List<PlanNode> roots(JsonNode reply) {
    if (reply.has("shards")) {
      return reply
          .path("shards")
          .propertyStream()
          .map(shard -> PlanNode.of("shard " + shard.getKey()).build(roots(shard.getValue())))
          .toList();
    }
    List<PlanNode> below = List.of();
    for (JsonNode stage : reply.path("stages")) {
      below =
          stage.has("$cursor")
              ? roots(stage.path("$cursor"))
              : List.of(pipelineStage(stage).build(below));
    }
    JsonNode plan = reply.at("/queryPlanner/winningPlan");
    return plan.isMissingNode()
        ? below
        : List.of(tree(plan, reply.at("/executionStats/executionStages")));
  }

  /**
   * The classic engine's figures come in a tree like the plan; the slot-based one's in another,
   * which refers to the plan by number.
   */
  private PlanNode tree(JsonNode plan, JsonNode executed) {
    Map<String, JsonNode> figures = new HashMap<>();
    if (plan.has("queryPlan")) {
      number(executed, figures);
      return step(plan.path("queryPlan"), figures);
    }
    return step(executed.isMissingNode() ? plan : executed, figures);
  }

  private static void number(JsonNode stage, Map<String, JsonNode> figures) {
    if (stage.has("planNodeId")) {
      figures.putIfAbsent(text(stage.path("planNodeId")), stage);
    }
    inputs(stage).forEach(input -> number(input, figures));
  }

  private static Stream<JsonNode> inputs(JsonNode stage) {
    return Stream.concat(
        INPUTS.stream().filter(stage::has).map(stage::path),
        stage.path("inputStages").valueStream());
  }

  private PlanNode step(JsonNode stage, Map<String, JsonNode> figures) {
    String operation = text(stage.path("stage"));
    String index = text(stage.path("indexName"));
    JsonNode run = figures.getOrDefault(text(stage.path("planNodeId")), stage);
    List<PlanNode> children =
        new ArrayList<>(inputs(stage).map(input -> step(input, figures)).toList());
    for (JsonNode shard : stage.path("shards")) {
      PlanNode plan = tree(shard.path("winningPlan"), shard.path("executionStages"));
      children.add(PlanNode.of("shard " + text(shard.path("shardName"))).build(List.of(plan)));
    }
    if (operation.startsWith("EQ_LOOKUP")) {
      String namespace = text(stage.path("foreignCollection"));
      return lookup(operation, namespace.substring(namespace.indexOf('.') + 1), index, -1)
          .detail(text(stage.path("strategy")) + " on " + text(stage.path("foreignField")))
          .build(children);
    }
    double returned = run.path("nReturned").asDouble(-1);
    double examined =
        Math.max(run.path("docsExamined").asDouble(-1), run.path("keysExamined").asDouble(-1));
    boolean fetch = operation.equals("FETCH");
    boolean scan =
        operation.equals("COLLSCAN") || (fetch && isWholeIndex(stage.path("inputStage")));
    if (fetch && scan) {
      examined = Math.max(examined, children.get(0).examined());
    }
    JsonNode bounds = stage.at("/inputStage/indexBounds");
    boolean narrowed = fetch && !scan && !bounds.isMissingNode();
    double read =
        examined >= 0 || !narrowed
            ? examined
            : estimates.kept(names(bounds).collect(Collectors.toSet()));
    return measured(operation, run)
        .reads(scan || fetch || children.isEmpty() ? collection : "", index)
        .detail(
            detail(
                examined > returned ? Texts.number(examined) + " examined" : "",
                bounds(stage.path("indexBounds")),
                text(stage.path("filter")),
                text(stage.path("sortPattern")),
                stage.has("limitAmount") ? "first " + stage.path("limitAmount") : ""))
        .examined(read)
        .estimated(
            (scan || (narrowed && read >= 0)) && stage.has("filter")
                ? estimates.kept(Set.of())
                : -1)
        // A scan that a limit soon ended read little, however large the collection is.
        .trait(Trait.FULL_SCAN, scan && !(limited && examined >= 0 && examined < MANY_DOCUMENTS))
        .build(children);
  }

  private static PlanNode.Builder measured(String operation, JsonNode run) {
    return PlanNode.of(operation)
        .actual(run.path("nReturned").asDouble(-1), -1, run.path(MILLIS).asDouble(-1))
        .trait(Trait.SORT, operation.equals("SORT") || operation.equals("$sort"))
        .trait(Trait.LIMIT, operation.equals("LIMIT") || operation.equals("$limit"))
        .trait(Trait.SPILL, run.path("usedDisk").asBoolean());
  }

  private static String detail(String... parts) {
    return Stream.of(parts)
        .filter(part -> !part.isEmpty() && !part.equals("{}"))
        .map(part -> part.contains(MaskExpression.VARIABLE) ? "(applies the masks)" : part)
        .collect(joining(" "));
  }

  /** Whether the first key is unbounded, or spans every string as for a pattern with no prefix. */
  private static boolean isWholeIndex(JsonNode stage) {
    return stage
        .path("indexBounds")
        .valueStream()
        .limit(1)
        .flatMap(ranges -> texts(ranges).stream())
        .anyMatch(Set.of("[MinKey, MaxKey]", "[MaxKey, MinKey]", "[\"\", {})")::contains);
  }

  private static String bounds(JsonNode bounds) {
    return names(bounds)
        .map(key -> key + " " + String.join(" ", texts(bounds.path(key))))
        .filter(key -> !key.matches(".* \\[M..Key, M..Key]"))
        .collect(joining(", "));
  }

  private PlanNode.Builder pipelineStage(JsonNode stage) {
    String name = names(stage).filter(key -> key.startsWith("$")).findFirst().orElse("stage");
    JsonNode body = stage.path(name);
    if (!name.equals("$lookup")) {
      return measured(name, stage).detail(detail(text(body)));
    }
    String indexes = String.join(", ", texts(stage.path("indexesUsed")));
    double examined = stage.path("totalDocsExamined").asDouble(-1);
    return lookup(name, text(body.path("from")), indexes, stage.path(MILLIS).asDouble(-1))
        .detail(
            detail(
                examined < 0 ? "" : Texts.number(examined) + " examined",
                body.has("foreignField") ? "on " + text(body.path("foreignField")) : ""));
  }

  /**
   * One that names no index is taken for a scan; advice still checks the other collection's
   * indexes.
   */
  private PlanNode.Builder lookup(String operation, String from, String index, double millis) {
    return PlanNode.of(operation)
        .reads(from, index)
        .actual(-1, -1, millis)
        .trait(Trait.REPEATED, true)
        .trait(Trait.FULL_SCAN, index.isEmpty());
  }
}
