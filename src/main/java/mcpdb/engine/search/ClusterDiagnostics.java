package mcpdb.engine.search;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mcpdb.domain.call.Lease;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.health.Finding;
import mcpdb.domain.health.Gauge;
import mcpdb.domain.health.IndexUse;
import mcpdb.domain.health.Observed;
import mcpdb.domain.health.Session;
import mcpdb.domain.health.StatementLoad;
import mcpdb.domain.health.StoredObject;
import mcpdb.domain.mask.Masks;
import mcpdb.domain.mask.Passwords;
import mcpdb.domain.text.Texts;
import mcpdb.driver.Diagnostics;
import mcpdb.json.JsonSlice;

/**
 * Tasks, blocks, shards, heap and disks. Each request that is forbidden costs only its own part.
 */
record ClusterDiagnostics(Cluster cluster) implements Diagnostics {
  static final String GRANT =
      "Grant monitor on the cluster and the indices, if the account lacks it; doctor prints the role.";

  private static final int MOST_NODES = 3;
  private static final int MOST_OBJECTS = 20;
  private static final int MOST_BLOCKED = 5;
  private static final int LONG_QUEUE = 100;
  private static final Pattern INDICES =
      Pattern.compile("(?:requests\\[\\d+], )?indices\\[([^]]*)]");

  @Override
  public Observed<Session> activity(Lease lease) {
    return observe(lease, Api.TASKS.of(), "running tasks", tasks -> tasks(lease, tasks))
        .and(observe(lease, Api.NODE_LOAD.of(), "heap and queues", ClusterDiagnostics::load));
  }

  private Observed<Session> tasks(Lease lease, JsonSlice response) {
    IndexGraph graph = IndexGraph.read(cluster, lease, !lease.masks().hidden().isEmpty());
    // A task with a parent is one shard's part of a request.
    return Observed.of(
        response
            .get("tasks")
            .trees()
            .filter(task -> !task.has("parent_task_id"))
            .map(task -> session(task, described(task, graph, lease.masks())))
            .toList());
  }

  /** Another client's request may hold any value, so under rules only its indices are shown. */
  private static String described(JsonNode task, IndexGraph graph, Masks masks) {
    String text =
        task.path("description").asText("").replaceFirst("(types\\[], )?search_type\\[\\w+], ", "");
    Matcher list = INDICES.matcher(text);
    List<String> indices = list.lookingAt() ? List.of(list.group(1).split(", ?", -1)) : List.of();
    if (!masks.hasRules() && indices.stream().noneMatch(graph::isCredentialStore)) {
      return Passwords.mask(text);
    }
    List<String> shown = indices.stream().filter(name -> !graph.isHidden(name)).toList();
    return (shown.isEmpty() ? "" : "indices" + shown + " ") + "(the request is masked)";
  }

  private static Session session(JsonNode task, String description) {
    String id = task.path("node").asText() + ":" + task.path("id").asText();
    String action = task.path("action").asText().replaceFirst("^indices:(data/\\w+/)?", "");
    return new Session(
        id,
        task.at("/headers/X-Opaque-Id").asText(),
        Session.State.RUNNING,
        task.path("running_time_in_nanos").asDouble(-1) / 1e9,
        -1,
        action + " " + Texts.shorten(description, 2000),
        List.of(),
        "",
        task.path("cancellable").asBoolean() ? "POST _tasks/" + id + "/_cancel" : "");
  }

  private static Observed<Session> load(JsonSlice response) {
    List<Finding> findings = new ArrayList<>();
    for (JsonNode node : response.get("nodes").tree()) {
      for (Map.Entry<String, JsonNode> pool : node.path("thread_pool").properties()) {
        long queued = pool.getValue().path("queue").asLong();
        long rejected = pool.getValue().path("rejected").asLong();
        String text =
            "the %s pool on %s has %s queued, and has rejected %s since the node started"
                .formatted(pool.getKey(), node.path("name").asText(), queued, rejected);
        if (queued >= LONG_QUEUE) {
          findings.add(Finding.warning(text, "Send fewer requests at once, or to fewer shards."));
        } else if (rejected > 0) {
          findings.add(Finding.info(text));
        }
      }
    }
    return new Observed<>(List.of(), fullest(response, ClusterDiagnostics::heap), findings);
  }

  /** The whole heap fills up between collections on a healthy node; the old generation does not. */
  private static Gauge heap(JsonNode node) {
    double used = node.at("/jvm/mem/heap_used_in_bytes").asDouble(-1);
    return new Gauge(
        Gauge.Kind.MEMORY,
        "long-lived heap on " + node.path("name").asText(),
        node.at("/jvm/mem/pools/old/used_in_bytes").asDouble(used),
        node.at("/jvm/mem/heap_max_in_bytes").asDouble(-1),
        "Look for large aggregations, fielddata and too many shards, or add heap.");
  }

  @Override
  public Observed<Session> locks(Lease lease) {
    return observe(
        lease,
        Api.BLOCKS.of(),
        "index blocks",
        body -> blocks(body, IndexGraph.hidden(cluster, lease)));
  }

  private static Observed<Session> blocks(JsonSlice response, Predicate<String> hidden) {
    JsonNode blocks = response.get("blocks").tree();
    Map<String, List<String>> blocked = new TreeMap<>();
    BiConsumer<String, JsonNode> add =
        (name, own) -> {
          for (String reason : own.findValuesAsText("description")) {
            blocked.computeIfAbsent(reason, key -> new ArrayList<>()).add(name);
          }
        };
    add.accept("the cluster", blocks.path("global"));
    blocks
        .path("indices")
        .propertyStream()
        .filter(index -> !hidden.test(index.getKey()))
        .forEach(index -> add.accept(index.getKey(), index.getValue()));
    List<Finding> findings = new ArrayList<>();
    findings.add(Finding.absent("requests take no locks on this engine; only blocks hold them up"));
    blocked.forEach((reason, names) -> findings.add(block(reason, names)));
    return new Observed<>(List.of(), List.of(), findings);
  }

  /** Closing an index or ending its writes is routine; a full disk is not. */
  private static Finding block(String reason, List<String> names) {
    String text = "block \"" + reason + "\" on " + Texts.some(names, MOST_BLOCKED);
    if (reason.matches(".*(flood|allow.delete).*")) {
      return Finding.critical(
          text, "Free disk space; the block lifts by itself below the high watermark.");
    }
    return names.contains("the cluster")
        ? Finding.warning(text, "See GET _cluster/settings.")
        : Finding.info(text);
  }

  @Override
  public Observed<StatementLoad> slowQueries(Lease lease) {
    return observe(
        lease,
        Api.SEARCH_TIMES.of(),
        "search times",
        body -> searchTimes(body, IndexGraph.hidden(cluster, lease)));
  }

  private static Observed<StatementLoad> searchTimes(JsonSlice response, Predicate<String> hidden) {
    Finding byIndex =
        Finding.absent(
            "times are kept by index, not by query; index.search.slowlog.threshold.query.warn logs single ones");
    JsonNode indices = response.get("indices").tree();
    return Observed.of(
            indices
                .propertyStream()
                .filter(index -> !hidden.test(index.getKey()))
                .map(
                    index ->
                        new StatementLoad(
                            "shard queries on " + index.getKey(),
                            index.getValue().at("/total/search/query_total").asLong(),
                            index.getValue().at("/total/search/query_time_in_millis").asDouble(),
                            ""))
                .filter(load -> load.totalMillis() > 0)
                .sorted(Comparator.comparingDouble(StatementLoad::totalMillis).reversed())
                .limit(MOST_OBJECTS)
                .toList())
        .and(Observed.only(byIndex));
  }

  @Override
  public Observed<IndexUse> indexUse(Lease lease) {
    return Observed.only(
        Finding.absent(
            "there are no secondary indexes: the mapping decides how each field is indexed"));
  }

  @Override
  public Observed<StoredObject> storage(Lease lease) {
    return observe(lease, Api.HEALTH.of(), "shard health", new ShardHealth(cluster, lease)::observe)
        .and(observe(lease, Api.NODE_DISKS.of(), "disks", ClusterDiagnostics::disks))
        .and(
            observe(
                lease,
                Api.INDICES.of("*"),
                "index sizes",
                rows -> largest(rows, IndexGraph.hidden(cluster, lease))));
  }

  private static Observed<StoredObject> largest(JsonSlice rows, Predicate<String> hidden) {
    return Observed.of(
        rows.trees()
            .filter(row -> !hidden.test(row.path("index").asText()))
            .map(IndexCatalog::size)
            .sorted(Comparator.comparingLong(StoredObject::bytes).reversed())
            .limit(MOST_OBJECTS)
            .toList());
  }

  private static Observed<StoredObject> disks(JsonSlice response) {
    return Observed.gauges(fullest(response, ClusterDiagnostics::disk));
  }

  private static Gauge disk(JsonNode node) {
    double total = node.at("/fs/total/total_in_bytes").asDouble(-1);
    return new Gauge(
        Gauge.Kind.MEMORY,
        "disk on " + node.path("name").asText(),
        total - node.at("/fs/total/available_in_bytes").asDouble(),
        total,
        "Delete old indices or add disk: by default a node takes no new shards from 85%, and blocks writes from 95%.");
  }

  /** Replicas are written in step with their primaries, and missing ones are part of storage. */
  @Override
  public Observed<Void> replication(Lease lease) {
    return Observed.of(List.of());
  }

  @Override
  public String dropIndex(TableName table, String index) {
    return "DELETE /" + index;
  }

  private static List<Gauge> fullest(JsonSlice response, Function<JsonNode, Gauge> ofNode) {
    return response
        .get("nodes")
        .trees()
        .map(ofNode)
        .filter(gauge -> gauge.limit() > 0)
        .sorted(Comparator.comparingDouble(gauge -> -gauge.value() / gauge.limit()))
        .limit(MOST_NODES)
        .toList();
  }

  private <T> Observed<T> observe(
      Lease lease, Api.Read read, String subject, Function<JsonSlice, Observed<T>> reader) {
    Finding partial = Finding.unchecked(subject + " on the nodes that did not answer", "");
    return Observed.attempt(
        subject,
        GRANT,
        () -> {
          JsonSlice body = cluster.send(lease, read).ok();
          Observed<T> seen = reader.apply(body);
          return body.members().containsKey("node_failures")
              ? seen.and(Observed.only(partial))
              : seen;
        });
  }
}
