package mcpdb.engine.search;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import mcpdb.domain.call.Lease;
import mcpdb.domain.rows.RowSink;
import mcpdb.domain.text.Texts;
import mcpdb.json.Json;
import mcpdb.json.JsonSlice;
import mcpdb.validation.search.SearchBody;
import org.jspecify.annotations.Nullable;

/** One search that layer one has passed. */
record Search(Cluster cluster, Lease lease, String index, SearchBody body) {
  /** The engine's own default. A hit is much larger than a row. */
  private static final int DEFAULT_HITS = 10;

  /** By default the server rejects a search whose from and size add up to more. */
  private static final int RESULT_WINDOW = 10_000;

  private static final int SAMPLE_SHRINK = 8;

  /**
   * A response taken apart.
   *
   * @param gaps why it is not the whole answer; empty if it is
   */
  record Result(
      Map<String, JsonSlice> parts,
      Map<String, JsonSlice> hits,
      List<String> gaps,
      List<String> warnings) {
    JsonSlice part(String name) {
      return parts.getOrDefault(name, JsonSlice.MISSING);
    }

    /** Negative if it was not counted. */
    long total() {
      return (long)
          Json.figure(Json.at(hits.getOrDefault("total", JsonSlice.MISSING).tree(), "value"));
    }

    boolean isLowerBound() {
      return !gaps.isEmpty()
          || "gte"
              .equals(Json.at(hits.getOrDefault("total", JsonSlice.MISSING).tree(), "relation"));
    }

    List<JsonSlice> documents() {
      List<JsonSlice> documents = new ArrayList<>();
      hits.getOrDefault("hits", JsonSlice.MISSING).each((none, hit) -> documents.add(hit));
      return documents;
    }
  }

  void run(Supplier<RowSink> sinks) {
    RowSink sink = sinks.get();
    int from = body.count("from", 0);
    int size = size(sink.maxRows());
    // With these the total does not tell whether another page exists; one hit more does.
    boolean probes =
        size > 0
            && (long) from + size < RESULT_WINDOW
            && (body.has("search_after") || body.has("collapse") || body.has("track_total_hits"));
    Result result = send(Api.SEARCH, probes ? size + 1 : size);
    List<JsonSlice> hits = result.documents();
    long total = result.total();
    for (JsonSlice hit : hits.subList(0, Math.min(size, hits.size()))) {
      if (!sink.item(line(hit))) {
        break;
      }
    }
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
        empty |= new AggregationLines(block).write(result.part(name));
      }
    }
    if (empty) {
      new FieldCheck(this).mistakes().forEach(sink::note);
    }
    result.warnings().forEach(sink::note);
  }

  int size(int most) {
    return Math.min(body.count("size", DEFAULT_HITS), most);
  }

  /** Gives each document's own fields after its id. */
  void sample(RowSink sink) {
    Result result = asManyAsFit(Math.min(sink.maxRows(), RESULT_WINDOW));
    List<JsonSlice> hits = result.documents();
    for (JsonSlice hit : hits) {
      Map<String, JsonSlice> members = hit.members();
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
    result.gaps().forEach(sink::note);
  }

  private Result asManyAsFit(int size) {
    try {
      return send(Api.SEARCH, size);
    } catch (Receiver.Oversized e) {
      if (size == 1) {
        throw e;
      }
      return asManyAsFit(Math.max(1, size / SAMPLE_SHRINK));
    }
  }

  /** Sends the body with this size and the server's time limit. */
  Result send(Api api, int size) {
    Map<String, JsonSlice> members = body.members();
    members.put("size", JsonSlice.of(String.valueOf(size)));
    members.put(
        "timeout", JsonSlice.of(Json.write(body.timeoutMillis(lease.remainingMillis()) + "ms")));
    if (api == Api.PROFILE) {
      members.put("profile", JsonSlice.of("true"));
    }
    Response response = cluster.send(lease, api.withBody(JsonSlice.object(members), index));
    if (lease.isOverdue()) {
      throw lease.timedOut();
    }
    Map<String, JsonSlice> parts = response.ok().members();
    return new Result(
        parts,
        parts.getOrDefault("hits", JsonSlice.MISSING).members(),
        gaps(parts),
        response.warnings());
  }

  private List<String> gaps(Map<String, JsonSlice> parts) {
    Function<String, @Nullable Object> part =
        name -> parts.getOrDefault(name, JsonSlice.MISSING).tree();
    List<String> gaps = new ArrayList<>();
    if (Json.text(part.apply("timed_out")).equals("true")) {
      gaps.add("the search timed out");
    }
    if (body.has("terminate_after") && Json.text(part.apply("terminated_early")).equals("true")) {
      gaps.add("terminate_after ended the search");
    }
    Object shards = part.apply("_shards");
    Object clusters = part.apply("_clusters");
    long all = (long) Json.figure(Json.at(shards, "total"));
    // An unassigned shard is not always counted as failed.
    long missing =
        Math.max(
            all - (long) Json.figure(Json.at(shards, "successful")),
            (long) Json.figure(Json.at(shards, "failed")));
    if (all == 0 && clusters == null && index.contains("*")) {
      throw Response.unknownIndex(index);
    }
    if (missing > 0) {
      gaps.add(
          missing
              + " of "
              + all
              + " shards failed"
              + Json.list(Json.at(shards, "failures")).stream()
                  .findFirst()
                  .map(
                      failure ->
                          " ("
                              + Json.text(Json.at(failure, "index"))
                              + ": "
                              + Texts.brief(Response.explain(Json.at(failure, "reason")), 300)
                              + ")")
                  .orElse(" or are unassigned (see diagnose)"));
    }
    if (Json.figure(Json.at(clusters, "successful")) < Json.figure(Json.at(clusters, "total"))) {
      gaps.add("not every remote cluster answered in full");
    }
    return gaps.isEmpty() ? List.of() : List.of("PARTIAL RESULTS: " + String.join("; ", gaps));
  }

  /** The hit without what the caller knows already. */
  private String line(JsonSlice hit) {
    Map<String, JsonSlice> members = hit.members();
    members.remove("_type");
    if (index.equals(members.getOrDefault("_index", JsonSlice.MISSING).tree())) {
      members.remove("_index");
    }
    boolean ranked = body.has("query") || body.has("knn") || body.has("retriever");
    if (!ranked || List.of("null", "0.0").contains(String.valueOf(members.get("_score")))) {
      members.remove("_score");
    }
    return JsonSlice.object(members);
  }
}
