package mcpdb.engine.mongodb;

import static java.util.Objects.requireNonNull;
import static mcpdb.engine.mongodb.Documents.doc;
import static mcpdb.engine.mongodb.Documents.figure;
import static mcpdb.engine.mongodb.Documents.text;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import mcpdb.domain.call.Lease;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.health.Finding;
import mcpdb.domain.health.Gauge;
import mcpdb.domain.health.IndexUse;
import mcpdb.domain.health.Observed;
import mcpdb.domain.health.Session;
import mcpdb.domain.health.StatementLoad;
import mcpdb.domain.health.StoredObject;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.domain.text.Texts;
import mcpdb.driver.Diagnostics;
import mcpdb.json.Json;
import org.jspecify.annotations.Nullable;

/** MongoDB's own data about its health, from the member that serves this connection's reads. */
final class MongoDiagnostics implements Diagnostics {
  private static final int MOST_OBJECTS = 20;

  private final Commands commands;
  private final MongoCatalog catalog;
  private final ConnectionTarget target;

  MongoDiagnostics(Commands commands, MongoCatalog catalog, ConnectionTarget target) {
    this.commands = commands;
    this.catalog = catalog;
    this.target = target;
  }

  private <T> Observed<T> monitored(String what, Supplier<Observed<T>> read) {
    try {
      return read.get();
    } catch (MongoFailures.Denied e) {
      return Observed.only(
          Finding.unchecked(
              "this account may not see " + what,
              Shell.grant(target, "clusterMonitor", Commands.ADMIN)));
    }
  }

  @Override
  public Observed<Session> activity(Lease lease) {
    return monitored(
        "other clients' operations", () -> RunningOperations.activity(commands, lease));
  }

  @Override
  public Observed<Session> locks(Lease lease) {
    return monitored("other clients' locks", () -> RunningOperations.locks(commands, lease));
  }

  @Override
  public Observed<StatementLoad> slowQueries(Lease lease) {
    return monitored(
        "the profiler or the log of slow operations",
        () -> SlowOperations.read(commands, lease, target.database()));
  }

  private List<CollectionInfo> stored(Lease lease) {
    return catalog.collections(lease, List.of()).stream().filter(each -> !each.isView()).toList();
  }

  /** The sizes of each collection, in one entry for each shard. */
  private Map<String, ToolException> sizes(
      Lease lease, List<CollectionInfo> collections, BiConsumer<String, Map<String, Object>> each) {
    return Survey.run(
        commands,
        lease,
        collections,
        collection -> List.of(doc("$collStats", doc("storageStats", doc()))),
        doc(
            "bytes",
            "$storageStats.totalSize",
            "count",
            "$storageStats.count",
            "indexes",
            "$storageStats.indexSizes"),
        (name, sizes) -> each.accept(name, Documents.plain(requireNonNull(sizes))));
  }

  private List<Finding> unread(String what, Map<String, ToolException> failures) {
    return failures.values().stream()
        .limit(1)
        .map(
            failure ->
                failure instanceof MongoFailures.Denied
                    ? Finding.unchecked(
                        "this account may not see "
                            + what
                            + " of "
                            + Texts.count(failures.size(), "collection"),
                        Shell.grant(target, "clusterMonitor", Commands.ADMIN))
                    : Finding.unchecked(
                        what
                            + " of "
                            + Texts.count(failures.size(), "collection")
                            + ": "
                            + failure.getMessage(),
                        ""))
        .toList();
  }

  @Override
  public Observed<IndexUse> indexUse(Lease lease) {
    List<CollectionInfo> collections = stored(lease);
    Map<List<String>, Long> bytes = new HashMap<>();
    sizes(
        lease,
        collections,
        (name, sizes) ->
            Json.map(sizes.get("indexes"))
                .forEach(
                    (index, size) ->
                        bytes.merge(List.of(name, index), (long) Json.figure(size), Long::sum)));
    Map<List<String>, IndexUse> uses = new LinkedHashMap<>();
    Map<String, ToolException> failures =
        Survey.run(
            commands,
            lease,
            collections,
            collection -> List.of(doc("$indexStats", doc())),
            doc("name", "$name", "scans", "$accesses.ops", "since", "$accesses.since"),
            (name, document) -> {
              Map<String, Object> use = Documents.plain(requireNonNull(document));
              List<String> key = List.of(name, text(use, "name"));
              long onOtherShards = uses.containsKey(key) ? uses.get(key).scans() : 0;
              uses.put(
                  key,
                  new IndexUse(
                      TableName.of(name),
                      key.get(1),
                      onOtherShards + (long) figure(use, "scans"),
                      bytes.getOrDefault(key, -1L),
                      text(use, "since", "$date").replaceFirst("T(.{5}).*", " $1 UTC")
                          + " on this member"));
            });
    return new Observed<>(List.copyOf(uses.values()), List.of(), unread("the index use", failures));
  }

  @Override
  public Observed<StoredObject> storage(Lease lease) {
    Map<String, StoredObject> objects = new HashMap<>();
    Map<String, ToolException> failures =
        sizes(
            lease,
            stored(lease),
            (name, sizes) ->
                objects.merge(
                    name,
                    new StoredObject(
                        name, (long) figure(sizes, "bytes"), (long) figure(sizes, "count")),
                    (a, b) -> new StoredObject(name, a.bytes() + b.bytes(), a.rows() + b.rows())));
    return new Observed<>(
            objects.values().stream()
                .sorted(Comparator.comparingLong(StoredObject::bytes).reversed())
                .limit(MOST_OBJECTS)
                .toList(),
            List.of(),
            unread("the size", failures))
        .and(
            monitored(
                "the disk's use",
                () -> {
                  Map<String, Object> stats =
                      commands.ask(lease, commands.database(), doc("dbStats", 1));
                  return Observed.gauges(
                      figure(stats, "fsTotalSize") <= 0
                          ? List.of()
                          : List.of(
                              new Gauge(
                                  Gauge.Kind.MEMORY,
                                  "disk",
                                  figure(stats, "fsUsedSize"),
                                  figure(stats, "fsTotalSize"),
                                  "Add disk space, or remove old data and run compact.")));
                }));
  }

  @Override
  public Observed<Void> replication(Lease lease) {
    if (!commands.ask(lease, Commands.ADMIN, doc("isMaster", 1)).containsKey("setName")) {
      return Observed.of(List.of());
    }
    return monitored(
        "the replica set's status",
        () -> {
          List<?> members =
              Json.list(
                  commands.ask(lease, Commands.ADMIN, doc("replSetGetStatus", 1)).get("members"));
          double newest = members.stream().mapToDouble(MongoDiagnostics::applied).max().orElse(0);
          List<Gauge> gauges = new ArrayList<>();
          List<Finding> findings = new ArrayList<>();
          for (Object member : members) {
            String state = text(member, "stateStr");
            if (state.equals("SECONDARY")) {
              gauges.add(
                  new Gauge(
                      Gauge.Kind.REPLICATION_LAG,
                      "secondary " + text(member, "name"),
                      newest - applied(member),
                      0,
                      "Check its disk, its network and any long operation on it."));
            } else if (!state.equals("PRIMARY") && !state.equals("ARBITER")) {
              findings.add(
                  Finding.warning(
                      ("member "
                              + text(member, "name")
                              + " is "
                              + state
                              + " "
                              + Texts.brief(text(member, "lastHeartbeatMessage"), 140))
                          .strip(),
                      "Check that it is running, and read its log."));
            }
          }
          if (members.stream().noneMatch(member -> text(member, "stateStr").equals("PRIMARY"))) {
            findings.add(
                Finding.critical(
                    "the replica set has no primary, so it takes no writes",
                    "Bring a majority of its voting members back."));
          }
          return new Observed<>(List.of(), gauges, findings);
        });
  }

  private static double applied(@Nullable Object member) {
    return figure(member, "optime", "ts", "$timestamp", "t");
  }

  @Override
  public String dropIndex(TableName table, String index) {
    return Shell.collection(table.name()) + ".dropIndex(" + Json.write(index) + ")";
  }
}
