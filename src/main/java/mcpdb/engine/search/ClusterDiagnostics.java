package mcpdb.engine.search;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import mcpdb.domain.call.Lease;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.health.Finding;
import mcpdb.domain.health.Gauge;
import mcpdb.domain.health.IndexUse;
import mcpdb.domain.health.Observed;
import mcpdb.domain.health.Session;
import mcpdb.domain.health.StatementLoad;
import mcpdb.domain.health.StoredObject;
import mcpdb.domain.text.Texts;
import mcpdb.driver.Diagnostics;
import mcpdb.json.Json;
import mcpdb.json.JsonSlice;
import org.jspecify.annotations.Nullable;

/**
 * Tasks, blocks, shards, heap and disks. Each request that is forbidden costs only its own part.
 */
record ClusterDiagnostics(Cluster cluster) implements Diagnostics {
  private static final int MOST_NODES = 3;
  private static final int MOST_OBJECTS = 20;
  private static final int MOST_BLOCKED = 5;
  private static final int LONG_QUEUE = 100;

  @Override
  public Observed<Session> activity(Lease lease) {
    return observe(lease, Api.TASKS.of(), "running tasks", ClusterDiagnostics::tasks)
        .and(observe(lease, Api.NODE_LOAD.of(), "heap and queues", ClusterDiagnostics::load));
  }

  private static Observed<Session> tasks(JsonSlice response) {
    List<Session> sessions = new ArrayList<>();
    response
        .get("tasks")
        .each(
            (none, json) -> {
              Object task = json.tree();
              String id = Json.text(Json.at(task, "node")) + ":" + Json.text(Json.at(task, "id"));
              // A task with a parent is one shard's part of a request.
              return Json.at(task, "parent_task_id") != null
                  || sessions.add(
                      new Session(
                          id,
                          Json.text(Json.at(task, "headers", "X-Opaque-Id")),
                          Session.State.RUNNING,
                          Json.figure(Json.at(task, "running_time_in_nanos")) / 1e9,
                          -1,
                          Json.text(Json.at(task, "action"))
                                  .replaceFirst("^indices:(data/\\w+/)?", "")
                              + " "
                              + Texts.shorten(
                                  Json.text(Json.at(task, "description"))
                                      .replaceFirst("(types\\[], )?search_type\\[\\w+], ", ""),
                                  2000),
                          List.of(),
                          "",
                          Json.text(Json.at(task, "cancellable")).equals("true")
                              ? "POST _tasks/" + id + "/_cancel"
                              : ""));
            });
    return Observed.of(sessions);
  }

  private static Observed<Session> load(JsonSlice response) {
    List<Gauge> heaps = new ArrayList<>();
    List<Finding> findings = new ArrayList<>();
    for (Object node : Json.map(response.get("nodes").tree()).values()) {
      String name = Json.text(Json.at(node, "name"));
      // The whole heap fills up between collections on a healthy node; the old generation does not.
      double old = Json.figure(Json.at(node, "jvm", "mem", "pools", "old", "used_in_bytes"));
      heaps.add(
          new Gauge(
              Gauge.Kind.MEMORY,
              "long-lived heap on " + name,
              old >= 0 ? old : Json.figure(Json.at(node, "jvm", "mem", "heap_used_in_bytes")),
              Json.figure(Json.at(node, "jvm", "mem", "heap_max_in_bytes")),
              "Look for large aggregations, fielddata and too many shards, or add heap."));
      Json.map(Json.at(node, "thread_pool"))
          .forEach(
              (pool, figures) -> {
                long queued = (long) Json.figure(Json.at(figures, "queue"));
                long rejected = (long) Json.figure(Json.at(figures, "rejected"));
                String text =
                    "the "
                        + pool
                        + " pool on "
                        + name
                        + " has "
                        + queued
                        + " queued, and has rejected "
                        + rejected
                        + " since the node started";
                if (queued >= LONG_QUEUE) {
                  findings.add(
                      Finding.warning(text, "Send fewer requests at once, or to fewer shards."));
                } else if (rejected > 0) {
                  findings.add(Finding.info(text));
                }
              });
    }
    return new Observed<>(List.of(), fullest(heaps), findings);
  }

  @Override
  public Observed<Session> locks(Lease lease) {
    return observe(
        lease,
        Api.BLOCKS.of(),
        "index blocks",
        response -> {
          Object blocks = response.get("blocks").tree();
          Map<String, List<String>> blocked = new TreeMap<>();
          BiConsumer<String, @Nullable Object> add =
              (name, own) ->
                  Json.map(own)
                      .values()
                      .forEach(
                          block ->
                              blocked
                                  .computeIfAbsent(
                                      Json.text(Json.at(block, "description")),
                                      key -> new ArrayList<>())
                                  .add(name));
          add.accept("the cluster", Json.at(blocks, "global"));
          Json.map(Json.at(blocks, "indices")).forEach(add);
          List<Finding> findings =
              new ArrayList<>(
                  List.of(
                      Finding.absent(
                          "requests take no locks on this engine; only blocks hold them up")));
          blocked.forEach(
              (reason, names) -> {
                String text =
                    "block \""
                        + reason
                        + "\" on "
                        + names.stream().limit(MOST_BLOCKED).collect(joining(", "))
                        + (names.size() > MOST_BLOCKED
                            ? " and " + (names.size() - MOST_BLOCKED) + " more"
                            : "");
                // Closing an index or ending its writes is routine; a full disk is not.
                findings.add(
                    reason.matches(".*(flood|allow.delete).*")
                        ? Finding.critical(
                            text,
                            "Free disk space; the block lifts by itself below the high watermark.")
                        : names.contains("the cluster")
                            ? Finding.warning(text, "See GET _cluster/settings.")
                            : Finding.info(text));
              });
          return new Observed<>(List.of(), List.of(), findings);
        });
  }

  @Override
  public Observed<StatementLoad> slowQueries(Lease lease) {
    return observe(
        lease,
        Api.SEARCH_TIMES.of(),
        "search times",
        response ->
            new Observed<>(
                Json.map(response.get("indices").tree()).entrySet().stream()
                    .map(
                        index ->
                            new StatementLoad(
                                "shard queries on " + index.getKey(),
                                (long)
                                    Json.figure(
                                        Json.at(
                                            index.getValue(), "total", "search", "query_total")),
                                Json.figure(
                                    Json.at(
                                        index.getValue(),
                                        "total",
                                        "search",
                                        "query_time_in_millis")),
                                ""))
                    .filter(load -> load.totalMillis() > 0)
                    .sorted(Comparator.comparingDouble(StatementLoad::totalMillis).reversed())
                    .limit(MOST_OBJECTS)
                    .toList(),
                List.of(),
                List.of(
                    Finding.absent(
                        "times are kept by index, not by query; index.search.slowlog.threshold.query.warn logs single ones"))));
  }

  @Override
  public Observed<IndexUse> indexUse(Lease lease) {
    return Observed.only(
        Finding.absent(
            "there are no secondary indexes: the mapping decides how each field is indexed"));
  }

  @Override
  public Observed<StoredObject> storage(Lease lease) {
    return this.<StoredObject>observe(
            lease,
            Api.HEALTH.of(),
            "shard health",
            health ->
                new Observed<>(
                    List.of(), List.of(), new ShardHealth(cluster, lease).findings(health.tree())))
        .and(observe(lease, Api.NODE_DISKS.of(), "disks", ClusterDiagnostics::disks))
        .and(
            observe(
                lease,
                Api.INDICES.of("*"),
                "index sizes",
                rows ->
                    Observed.of(
                        Json.list(rows.tree()).stream()
                            .map(
                                row ->
                                    new StoredObject(
                                        Json.text(Json.at(row, "index")),
                                        IndexCatalog.figure(row, "store.size"),
                                        IndexCatalog.figure(row, "docs.count")))
                            .sorted(Comparator.comparingLong(StoredObject::bytes).reversed())
                            .limit(MOST_OBJECTS)
                            .toList())));
  }

  private static Observed<StoredObject> disks(JsonSlice response) {
    return Observed.gauges(
        fullest(
            Json.map(response.get("nodes").tree()).values().stream()
                .map(
                    node -> {
                      double total = Json.figure(Json.at(node, "fs", "total", "total_in_bytes"));
                      return new Gauge(
                          Gauge.Kind.MEMORY,
                          "disk on " + Json.text(Json.at(node, "name")),
                          total - Json.figure(Json.at(node, "fs", "total", "available_in_bytes")),
                          total,
                          "Delete old indices or add disk: by default a node takes no new shards from 85%, and blocks writes from 95%.");
                    })
                .toList()));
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

  private static List<Gauge> fullest(List<Gauge> gauges) {
    return gauges.stream()
        .filter(gauge -> gauge.limit() > 0)
        .sorted(Comparator.comparingDouble(gauge -> -gauge.value() / gauge.limit()))
        .limit(MOST_NODES)
        .toList();
  }

  private <T> Observed<T> observe(
      Lease lease, Api.Read read, String subject, Function<JsonSlice, Observed<T>> reader) {
    Response response = cluster.send(lease, read);
    if (!response.isOk()) {
      return Observed.only(unchecked(subject, response));
    }
    Observed<T> observed = reader.apply(response.body());
    Map<String, JsonSlice> members = response.body().members();
    return members.containsKey("node_failures")
        ? observed.and(
            Observed.only(Finding.unchecked(subject + " on the nodes that did not answer", "")))
        : observed;
  }

  static Finding unchecked(String subject, Response response) {
    return response.isForbidden()
        ? Finding.unchecked(
            subject + ": forbidden",
            "Grant monitor on the cluster and the indices; doctor prints the role.")
        : Finding.unchecked(subject + ": " + response.reason(), "");
  }
}
