package mcpdb.engine.search;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import mcpdb.domain.call.Lease;
import mcpdb.domain.health.Finding;
import mcpdb.domain.health.Finding.Severity;
import mcpdb.domain.health.Observed;
import mcpdb.domain.health.StoredObject;
import mcpdb.domain.mask.Passwords;
import mcpdb.domain.text.Texts;
import mcpdb.json.Json;
import mcpdb.json.JsonSlice;

/** Names the shards that have no node, with the allocator's own reason. */
record ShardHealth(Cluster cluster, Lease lease) {
  private static final int MOST_EXPLAINED = 2;
  private static final int MOST_NAMED = 8;

  private record Shard(String index, int number, boolean primary) {
    static Shard of(JsonNode row) {
      return new Shard(
          row.path("index").asText(),
          row.path("shard").asInt(),
          row.path("prirep").asText().equals("p"));
    }
  }

  Observed<StoredObject> observe(JsonSlice response) {
    JsonNode health = response.tree();
    String status = health.path("status").asText();
    long unassigned = health.path("unassigned_shards").asLong();
    long initializing = health.path("initializing_shards").asLong();
    String summary =
        "cluster %s: %s, %s%s%s"
            .formatted(
                status,
                Texts.count(health.path("number_of_nodes").asLong(), "node"),
                Texts.count(health.path("active_shards").asLong(), "active shard"),
                unassigned > 0 ? ", " + unassigned + " unassigned" : "",
                initializing > 0 ? ", " + initializing + " initializing" : "");
    Observed<StoredObject> shards =
        unassigned > 0
            ? Observed.attempt(
                "which shards are unassigned", ClusterDiagnostics.GRANT, this::unassigned)
            : Observed.of(List.of());
    boolean explained =
        shards.findings().stream().anyMatch(found -> found.severity() != Severity.UNCHECKED);
    Severity severity =
        status.equals("green") || explained
            ? Severity.INFO
            : status.equals("red") ? Severity.CRITICAL : Severity.WARNING;
    return shards.and(Observed.only(new Finding(severity, summary, "")));
  }

  private Observed<StoredObject> unassigned() {
    Map<String, Shard> worstByIndex = new LinkedHashMap<>();
    JsonSlice rows = cluster.send(lease, Api.SHARDS.of()).ok();
    Predicate<String> hidden = IndexGraph.hidden(cluster, lease);
    rows.trees()
        .filter(row -> row.path("state").asText().equals("UNASSIGNED"))
        .map(Shard::of)
        .filter(shard -> !hidden.test(shard.index()))
        .sorted(Comparator.comparing(Shard::primary).reversed().thenComparing(Shard::index))
        .forEachOrdered(shard -> worstByIndex.putIfAbsent(shard.index(), shard));
    List<Finding> findings = new ArrayList<>();
    worstByIndex.values().stream().limit(MOST_EXPLAINED).map(this::explain).forEach(findings::add);
    List<String> others = worstByIndex.keySet().stream().skip(MOST_EXPLAINED).toList();
    if (!others.isEmpty()) {
      findings.add(
          Finding.warning("also with unassigned shards: " + Texts.some(others, MOST_NAMED), ""));
    }
    return new Observed<>(List.of(), List.of(), findings);
  }

  private Finding explain(Shard shard) {
    String body =
        Json.write(
            Map.of("index", shard.index(), "shard", shard.number(), "primary", shard.primary()));
    Response response = cluster.send(lease, Api.ALLOCATION.withBody(body));
    JsonNode why = response.isOk() ? response.tree() : MissingNode.getInstance();
    // That a node holds another copy is the cause only when nothing else stands in the way.
    JsonNode veto =
        why.path("node_allocation_decisions").findParents("decider").stream()
            .filter(each -> each.path("decision").asText().equals("NO"))
            .min(Comparator.comparing(each -> each.path("decider").asText().equals("same_shard")))
            .orElse(MissingNode.getInstance());
    String decider = veto.path("decider").asText();
    String cause =
        !response.isOk()
            ? "the cause could not be read: " + response.reason()
            : decider.equals("same_shard")
                ? "every node that could take it holds a copy already"
                : veto.path("explanation").asText(why.path("allocate_explanation").asText());
    JsonNode since = why.path("unassigned_info");
    String text =
        "%s shard %s of %s is unassigned%s: %s"
            .formatted(
                shard.primary() ? "primary" : "replica",
                shard.number(),
                shard.index(),
                since.isEmpty()
                    ? ""
                    : " ("
                        + since.path("reason").asText()
                        + " at "
                        + since.path("at").asText()
                        + ")",
                Texts.brief(Passwords.mask(cause), 280));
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
    return shard.primary() ? Finding.critical(text, step) : Finding.warning(text, step);
  }
}
