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
import java.util.stream.Stream;
import mcpdb.domain.call.Deferred;
import mcpdb.domain.call.Lease;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.health.Checked;
import mcpdb.domain.health.Examination;
import mcpdb.domain.health.Finding;
import mcpdb.domain.health.Gauge;
import mcpdb.domain.health.Observed;
import mcpdb.domain.health.Period;
import mcpdb.domain.health.Session;
import mcpdb.domain.health.StatementLoad;
import mcpdb.domain.health.Topic;
import mcpdb.domain.mask.Masks;
import mcpdb.domain.mask.Passwords;
import mcpdb.domain.text.Texts;
import mcpdb.driver.Diagnostics;
import mcpdb.driver.HealthChecks;
import mcpdb.driver.Rules;
import mcpdb.json.JsonSlice;

/**
 * Tasks, blocks, shards, heap and disks. Each request that is forbidden costs only its own part.
 */
record ClusterDiagnostics(Cluster cluster) implements Diagnostics {
  static final String GRANT =
      "Grant monitor on the cluster and the indices, if the account lacks it; doctor prints the role.";

  private static final int MOST_NODES = 3;
  private static final Rules RULES = new Rules(ClusterDiagnostics.class, "rules.txt");
  private static final int MOST_BLOCKED = 5;

  private static final Pattern INDICES =
      Pattern.compile("(?:requests\\[\\d+], )?indices\\[([^]]*)]");

  @Override
  public List<Checked> examine(Lease lease, Examination wanted) {
    Function<ToolException, String> grant =
        failure -> failure.getMessage().contains("lacks a privilege") ? GRANT : "";
    HealthChecks checks = new HealthChecks(lease, wanted, grant);
    Function<Api.Read, Deferred<JsonSlice>> get =
        request -> checks.read(own -> cluster.send(own, request).ok());
    Deferred<IndexGraph> graph =
        checks.read(own -> IndexGraph.read(cluster, own, !own.masks().hidden().isEmpty()));
    Predicate<String> hidden = name -> graph.get().isHidden(name);
    Deferred<JsonSlice> nodes = get.apply(Api.NODES.of());
    Deferred<JsonSlice> health = get.apply(Api.HEALTH.of());
    Deferred<JsonSlice> indexSettings = get.apply(Api.INDEX_SETTINGS.of());
    checks.add(
        Topic.LOCKS, "index blocks", get.apply(Api.BLOCKS.of()), body -> blocks(body, hidden));
    checks.add(
        Topic.ACTIVITY,
        "running tasks",
        get.apply(Api.TASKS.of()),
        body -> tasks(body, graph.get(), lease));
    if (!lease.masks().hidden().isEmpty()) {
      wanted.topics().forEach(topic -> checks.alsoFor(topic, graph));
    }
    checks.add(Topic.ACTIVITY, "heap", nodes, body -> fullest(body, ClusterDiagnostics::heap));
    checks.add(
        Topic.SLOW_QUERIES,
        "search times",
        get.apply(Api.SEARCH_TIMES.of()),
        body -> searchTimes(body, hidden));
    checks.absent(
        Topic.INDEXES,
        "there are no secondary indexes: the mapping decides how each field is indexed");
    checks.add(Topic.STORAGE, "shard health", health, new ShardHealth(cluster, lease)::observe);
    checks.add(Topic.STORAGE, "disks", nodes, body -> fullest(body, ClusterDiagnostics::disk));
    checks.add(
        Topic.STORAGE,
        "index and shard sizes",
        get.apply(Api.INDICES.of("*")),
        rows -> IndexHealth.sizes(rows, hidden));
    checks.add(
        Topic.STORAGE,
        "field limits",
        get.apply(Api.MAPPINGS.of("*")),
        body ->
            IndexHealth.fields(body, IndexHealth.settings(indexSettings.get(), hidden), hidden));
    checks.absent(
        Topic.REPLICATION,
        "replicas are written in step with their primaries; storage names the shards that lack one");
    checks.add(
        RULES,
        "nodes' counters",
        nodes,
        grant,
        body -> body.get("nodes").trees().map(ClusterDiagnostics::figures).toList());
    checks.add(
        RULES,
        "the cluster's settings",
        get.apply(Api.CLUSTER_SETTINGS.of()),
        grant,
        body -> List.of(figures(body.tree(), health.get().tree())));
    checks.add(
        RULES,
        "indices' settings",
        indexSettings,
        grant,
        body -> IndexHealth.alike(IndexHealth.settings(body, hidden)));
    return checks.run();
  }

  private static Map<String, String> figures(JsonNode node) {
    Map<String, String> figures = Rules.figures(node);
    figures.put("uptime", String.valueOf(node.at("/jvm/uptime_in_millis").asLong() / 1000));
    return figures;
  }

  private static Map<String, String> figures(JsonNode settings, JsonNode health) {
    Map<String, String> figures = Rules.figures(health);
    Stream.of("defaults", "persistent", "transient")
        .forEach(level -> figures.putAll(Rules.figures(settings.path(level))));
    figures.put(
        "open_shards",
        String.valueOf(
            Stream.of("active_shards", "initializing_shards", "unassigned_shards")
                .mapToLong(count -> health.path(count).asLong())
                .sum()));
    return figures;
  }

  private static Observed<Session> tasks(JsonSlice response, IndexGraph graph, Lease lease) {
    // A task with a parent is one shard's part of a request.
    return Observed.of(
            response
                .get("tasks")
                .trees()
                .filter(
                    task ->
                        !task.has("parent_task_id")
                            && !task.path("action")
                                .asText()
                                .matches("indices:(monitor/.*|admin/(mappings/get|resolve/index))"))
                .map(task -> session(task, described(task, graph, lease.masks())))
                .toList())
        .and(silent(response.members().containsKey("node_failures")));
  }

  private static <T> Observed<T> silent(boolean some) {
    return some
        ? Observed.only(Finding.unchecked("the nodes that did not answer", ""))
        : Observed.none();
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
    return Session.of(
            id, Session.State.RUNNING, task.path("running_time_in_nanos").asDouble(-1) / 1e9)
        .user(task.at("/headers/X-Opaque-Id").asText())
        .statement(action + " " + Texts.shorten(description, 2000))
        .stopCommand(task.path("cancellable").asBoolean() ? "POST _tasks/" + id + "/_cancel" : "")
        .build();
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
        ? Finding.critical(text, "See GET _cluster/settings.")
        : Finding.notice(text, "");
  }

  private static Observed<?> searchTimes(JsonSlice response, Predicate<String> hidden) {
    Finding byIndex =
        Finding.absent(
            "times are kept by index, not by query; index.search.slowlog.threshold.query.warn logs single ones");
    JsonNode indices = response.get("indices").tree();
    return Observed.<Object>of(List.of(Period.since("each shard started", -1)))
        .and(
            Observed.of(
                indices
                    .propertyStream()
                    .filter(index -> !hidden.test(index.getKey()))
                    .map(
                        index ->
                            StatementLoad.of(
                                    "shard queries on " + index.getKey(),
                                    index.getValue().at("/total/search/query_total").asLong(),
                                    index
                                        .getValue()
                                        .at("/total/search/query_time_in_millis")
                                        .asDouble())
                                .build())
                    .filter(load -> load.totalMillis() > 0)
                    .toList()))
        .and(Observed.only(byIndex));
  }

  private static Gauge disk(JsonNode node) {
    double total = node.at("/fs/total/total_in_bytes").asDouble(-1);
    return new Gauge(
        Gauge.Kind.DISK,
        "disk on " + node.path("name").asText(),
        total - node.at("/fs/total/available_in_bytes").asDouble(),
        total,
        "Delete old indices or add disk: by default a node takes no new shards from 85%, and blocks writes from 95%.");
  }

  @Override
  public boolean hasIndexes() {
    return false;
  }

  @Override
  public String dropIndex(TableName table, String index) {
    return "DELETE /" + index;
  }

  private static Observed<?> fullest(JsonSlice response, Function<JsonNode, Gauge> ofNode) {
    return Observed.gauges(
            response
                .get("nodes")
                .trees()
                .map(ofNode)
                .filter(gauge -> gauge.limit() > 0)
                .sorted(Comparator.comparingDouble(gauge -> -gauge.value() / gauge.limit()))
                .limit(MOST_NODES)
                .toList())
        .and(silent(response.get("_nodes").tree().path("failed").asInt() > 0));
  }
}
