package mcpdb.engine.search;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import mcpdb.domain.call.Lease;
import mcpdb.domain.health.Finding;
import mcpdb.domain.text.Texts;
import mcpdb.json.Json;
import org.jspecify.annotations.Nullable;

/** Names the shards that have no node, with the allocator's own reason. */
record ShardHealth(Cluster cluster, Lease lease) {
  private static final int MOST_EXPLAINED = 2;

  List<Finding> findings(@Nullable Object health) {
    String status = Json.text(Json.at(health, "status"));
    long unassigned = (long) Json.figure(Json.at(health, "unassigned_shards"));
    long initializing = (long) Json.figure(Json.at(health, "initializing_shards"));
    String summary =
        "cluster "
            + status
            + ": "
            + Texts.count((long) Json.figure(Json.at(health, "number_of_nodes")), "node")
            + ", "
            + Texts.count((long) Json.figure(Json.at(health, "active_shards")), "active shard")
            + (unassigned > 0 ? ", " + unassigned + " unassigned" : "")
            + (initializing > 0 ? ", " + initializing + " initializing" : "");
    List<Finding> findings = unassigned > 0 ? unassigned() : new ArrayList<>();
    findings.add(
        status.equals("green")
                || !findings.stream()
                    .allMatch(finding -> finding.severity() == Finding.Severity.UNCHECKED)
            ? Finding.info(summary)
            : new Finding(
                status.equals("red") ? Finding.Severity.CRITICAL : Finding.Severity.WARNING,
                summary,
                ""));
    return findings;
  }

  private List<Finding> unassigned() {
    List<Finding> findings = new ArrayList<>();
    Response response = cluster.send(lease, Api.SHARDS.of());
    if (!response.isOk()) {
      findings.add(ClusterDiagnostics.unchecked("which shards are unassigned", response));
      return findings;
    }
    List<Map<String, Object>> shards = new ArrayList<>();
    response
        .body()
        .each(
            (none, json) -> {
              Map<String, Object> shard = Json.map(json.tree());
              return !"UNASSIGNED".equals(shard.get("state")) || shards.add(shard);
            });
    shards.sort(
        Comparator.comparing((Map<String, Object> shard) -> Json.text(shard.get("prirep")))
            .thenComparing(shard -> Json.text(shard.get("index"))));
    Map<String, Map<String, Object>> worstByIndex = new LinkedHashMap<>();
    shards.forEach(shard -> worstByIndex.putIfAbsent(Json.text(shard.get("index")), shard));
    worstByIndex.values().stream().limit(MOST_EXPLAINED).map(this::explain).forEach(findings::add);
    if (worstByIndex.size() > MOST_EXPLAINED) {
      findings.add(
          Finding.warning(
              "also with unassigned shards: "
                  + Texts.brief(
                      worstByIndex.keySet().stream().skip(MOST_EXPLAINED).collect(joining(", ")),
                      160),
              ""));
    }
    return findings;
  }

  private Finding explain(Map<String, Object> shard) {
    boolean primary = "p".equals(shard.get("prirep"));
    String index = Json.text(shard.get("index"));
    long number = IndexCatalog.figure(shard, "shard");
    Response response =
        cluster.send(
            lease,
            Api.ALLOCATION.withBody(
                Json.write(Json.object("index", index, "shard", number, "primary", primary))));
    Object why = response.isOk() ? response.tree() : null;
    // That a node holds another copy is the cause only when nothing else stands in the way.
    Optional<?> veto =
        Json.list(Json.at(why, "node_allocation_decisions")).stream()
            .flatMap(node -> Json.list(Json.at(node, "deciders")).stream())
            .filter(decider -> "NO".equals(Json.at(decider, "decision")))
            .min(Comparator.comparing(decider -> "same_shard".equals(Json.at(decider, "decider"))));
    String decider = veto.map(found -> Json.text(Json.at(found, "decider"))).orElse("");
    String cause =
        why == null
            ? "the cause could not be read: " + response.reason()
            : decider.equals("same_shard")
                ? "every node that could take it holds a copy already"
                : veto.map(found -> Json.text(Json.at(found, "explanation")))
                    .orElse(Json.text(Json.at(why, "allocate_explanation")));
    String text =
        (primary ? "primary" : "replica")
            + " shard "
            + number
            + " of "
            + index
            + " is unassigned"
            + (why == null
                ? ""
                : " ("
                    + Json.text(Json.at(why, "unassigned_info", "reason"))
                    + " at "
                    + Json.text(Json.at(why, "unassigned_info", "at"))
                    + ")")
            + ": "
            + Texts.brief(cause, 280);
    String step =
        switch (decider) {
          case "same_shard" -> "Add a data node, or lower index.number_of_replicas.";
          case "filter", "data_tier", "awareness", "shards_limit", "enable" ->
              "Change that allocation setting, or add a node that meets it.";
          case "disk_threshold" -> "Free disk space or add a node.";
          case "max_retry" -> "Mend the cause, then POST _cluster/reroute?retry_failed=true";
          default ->
              "Bring back the node that held it, or restore a snapshot; GET _cluster/allocation/explain has the details.";
        };
    return primary ? Finding.critical(text, step) : Finding.warning(text, step);
  }
}
