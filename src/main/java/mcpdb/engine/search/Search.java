package mcpdb.engine.search;

import static mcpdb.json.JsonSlice.MISSING;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import mcpdb.domain.call.Deferred;
import mcpdb.domain.call.Lease;
import mcpdb.domain.plan.Plan;
import mcpdb.domain.plan.PlanNode;
import mcpdb.domain.rows.RowSink;
import mcpdb.domain.text.Texts;
import mcpdb.json.Json;
import mcpdb.json.JsonSlice;
import mcpdb.validation.search.SearchBody;

/** One search that layer one has passed. */
record Search(Cluster cluster, Lease lease, String index, SearchBody body, Scope scope) {
  /** The engine's own default. A hit is much larger than a row. */
  private static final int DEFAULT_HITS = 10;

  /** By default the server rejects a search whose from and size add up to more. */
  private static final int RESULT_WINDOW = 10_000;

  private static final int SAMPLE_SHRINK = 8;

  /** Up to here, listing every field costs the cluster less than a round trip costs the user. */
  private static final int FEW_SHARDS = 20;

  /**
   * A response taken apart.
   *
   * @param total negative if it was not counted
   * @param gaps why it is not the whole answer; empty if it is
   */
  record Result(
      Map<String, JsonSlice> parts,
      List<JsonSlice> documents,
      long total,
      boolean isLowerBound,
      List<String> gaps,
      List<String> warnings) {
    static Result of(Response response, String index, SearchBody body) {
      Map<String, JsonSlice> parts = response.ok().members();
      Map<String, JsonSlice> hits = parts.getOrDefault("hits", MISSING).members();
      JsonNode total = hits.getOrDefault("total", MISSING).tree();
      List<String> gaps =
          Search.gaps(name -> parts.getOrDefault(name, MISSING).tree(), index, body);
      return new Result(
          parts,
          hits.getOrDefault("hits", MISSING).elements(),
          total.path("value").asLong(-1),
          !gaps.isEmpty() || total.path("relation").asText().equals("gte"),
          gaps,
          response.warnings());
    }

    JsonSlice part(String name) {
      return parts.getOrDefault(name, MISSING);
    }
  }

  void run(Supplier<RowSink> sinks) {
    RowSink sink = sinks.get();
    Remarks remarks;
    try (BufferTurn turn = new BufferTurn()) {
      remarks = write(sink, sinks, turn);
    }
    if (remarks.foundNothing()) {
      new FieldCheck(this, lease, remarks.shards() <= FEW_SHARDS).mistakes().forEach(sink::note);
    }
    remarks.warnings().forEach(sink::note);
  }

  /** What is left of a response once it has been written. */
  private record Remarks(boolean foundNothing, int shards, List<String> warnings) {}

  private Remarks write(RowSink sink, Supplier<RowSink> sinks, BufferTurn turn) {
    int from = body.count("from", 0);
    int size = size(sink.maxRows());
    // With these the total does not tell whether another page exists; one hit more does.
    boolean probes =
        size > 0
            && (long) from + size < RESULT_WINDOW
            && body.hasAny("search_after", "collapse", "track_total_hits");
    Result result = send(Api.SEARCH, probes ? size + 1 : size, turn);
    List<JsonSlice> hits = result.documents();
    long total = result.total();
    Redaction redaction = new Redaction(scope, lease.masks(), body.tree());
    for (JsonSlice hit : hits.subList(0, Math.min(size, hits.size()))) {
      if (!sink.item(line(redaction.hit(hit)))) {
        break;
      }
    }
    redaction.report(sink);
    scope.notes().forEach(sink::note);
    if (probes
        ? hits.size() > size
        : size > 0
            && hits.size() == size
            && (total < 0 || total > (long) from + size || result.isLowerBound())) {
      sink.more();
    }
    result.gaps().forEach(sink::note);
    if (total >= 0) {
      sink.note(
          !result.isLowerBound()
              ? "total " + total
              : "total at least "
                  + total
                  + (result.gaps().isEmpty() ? " (track_total_hits: true counts all)" : ""));
    }
    boolean empty = total <= 0 && hits.isEmpty();
    for (String name : List.of("aggregations", "suggest")) {
      if (result.parts().containsKey(name)) {
        RowSink block = sinks.get();
        block.note(name);
        result.gaps().forEach(block::note);
        empty |= new AggregationLines(block).write(redaction.part(result.part(name)));
        redaction.report(block);
      }
    }
    return new Remarks(
        empty, result.part("_shards").tree().path("total").asInt(), result.warnings());
  }

  /**
   * {@code meanwhile} is a read of the caller's own, which need not wait for the check of the
   * fields.
   */
  Plan explain(boolean analyze, Runnable meanwhile) {
    SearchPlans plans = new SearchPlans(index, body);
    Deferred<List<String>> mistakes =
        new Deferred<>(lease, own -> new FieldCheck(this, own, false).mistakes());
    List<PlanNode> roots =
        mistakes.during(
            () -> {
              List<PlanNode> steps = analyze ? profile(plans) : plans.rewritten(validation());
              meanwhile.run();
              return steps;
            });
    return plans.plan(roots, mistakes.get());
  }

  private List<PlanNode> profile(SearchPlans plans) {
    try (BufferTurn turn = new BufferTurn()) {
      return plans.profiled(send(Api.PROFILE, size(lease.limits().maxRows()), turn));
    }
  }

  private JsonNode validation() {
    JsonSlice query = body.members().get("query");
    String text = query == null ? "" : JsonSlice.object(Map.of("query", query));
    return cluster.send(lease, Api.VALIDATE.withBody(text, scope.target())).tree();
  }

  private int size(int most) {
    return Math.min(body.count("size", DEFAULT_HITS), most);
  }

  /** Gives each document's own fields after its id. */
  void sample(RowSink sink) {
    for (int size = Math.min(sink.maxRows(), RESULT_WINDOW);
        ;
        size = Math.max(1, size / SAMPLE_SHRINK)) {
      try (BufferTurn turn = new BufferTurn()) {
        writeSample(send(Api.SEARCH, size, turn), sink);
        return;
      } catch (Response.Oversized e) {
        if (size == 1) {
          throw e;
        }
      }
    }
  }

  private void writeSample(Result result, RowSink sink) {
    List<JsonSlice> hits = result.documents();
    Redaction redaction = new Redaction(scope, lease.masks(), body.tree());
    for (JsonSlice hit : hits) {
      Map<String, JsonSlice> members = redaction.hit(hit);
      redaction.report(sink);
      String source =
          members.containsKey("_source")
              ? members.get("_source").compact().substring(1).strip()
              : "}";
      if (!sink.item("{\"_id\":" + members.get("_id") + (source.equals("}") ? "" : ",") + source)) {
        break;
      }
    }
    if (result.total() > hits.size() || result.isLowerBound()) {
      sink.more();
    }
    scope.notes().forEach(sink::note);
    result.gaps().forEach(sink::note);
  }

  /** Sends the body with this size and the server's time limit. */
  private Result send(Api api, int size, BufferTurn turn) {
    Map<String, JsonSlice> members = body.members();
    members.put("size", JsonSlice.of(String.valueOf(size)));
    members.put(
        "timeout", JsonSlice.of(Json.write(body.timeoutMillis(lease.remainingMillis()) + "ms")));
    if (api == Api.PROFILE) {
      members.put("profile", JsonSlice.of("true"));
    }
    Response response =
        cluster.send(lease, api.withBody(JsonSlice.object(members), scope.target()), turn);
    if (lease.isOverdue()) {
      throw lease.timedOut();
    }
    return Result.of(response, index, body);
  }

  private static List<String> gaps(Function<String, JsonNode> part, String index, SearchBody body) {
    List<String> gaps = new ArrayList<>();
    if (part.apply("timed_out").asBoolean()) {
      gaps.add("the search timed out");
    }
    if (body.hasAny("terminate_after") && part.apply("terminated_early").asBoolean()) {
      gaps.add("terminate_after ended the search");
    }
    JsonNode shards = part.apply("_shards");
    JsonNode clusters = part.apply("_clusters");
    int all = shards.path("total").asInt(-1);
    // An unassigned shard is not always counted as failed.
    int missing = Math.max(all - shards.path("successful").asInt(), shards.path("failed").asInt());
    if (all == 0 && clusters.isNull() && index.contains("*")) {
      throw Response.unknownIndex(index);
    }
    if (missing > 0) {
      JsonNode failure = shards.at("/failures/0");
      String reason = Texts.brief(Response.explain(failure.path("reason")), 300);
      String cause =
          failure.isObject()
              ? "(" + failure.path("index").asText("") + ": " + reason + ")"
              : "or are unassigned (see diagnose)";
      gaps.add(missing + " of " + all + " shards failed " + cause);
    }
    if (clusters.path("successful").asInt() < clusters.path("total").asInt()) {
      gaps.add("not every remote cluster answered in full");
    }
    return gaps.isEmpty() ? List.of() : List.of("PARTIAL RESULTS: " + String.join("; ", gaps));
  }

  /** The hit without what the caller knows already. */
  private String line(Map<String, JsonSlice> members) {
    members.remove("_type");
    if (index.equals(members.getOrDefault("_index", MISSING).tree().textValue())) {
      members.remove("_index");
    }
    boolean ranked = body.hasAny("query", "knn", "retriever");
    if (!ranked || List.of("null", "0.0").contains(String.valueOf(members.get("_score")))) {
      members.remove("_score");
    }
    return JsonSlice.object(members);
  }
}
