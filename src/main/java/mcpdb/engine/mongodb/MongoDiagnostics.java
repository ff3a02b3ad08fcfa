package mcpdb.engine.mongodb;

import static mcpdb.engine.mongodb.Documents.doc;
import static mcpdb.engine.mongodb.Documents.text;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import mcpdb.domain.call.Lease;
import mcpdb.domain.catalog.TableName;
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
import org.bson.BsonDocument;

/** MongoDB's own data about its health, from the member that serves this connection's reads. */
record MongoDiagnostics(Login login, Views views, ConnectionTarget target) implements Diagnostics {
  private static final List<BsonDocument> SIZES =
      List.of(
          BsonDocument.parse("{$collStats: {storageStats: {}}}"),
          BsonDocument.parse("{$replaceWith: '$storageStats'}"),
          BsonDocument.parse("{$project: {totalSize: 1, count: 1, indexSizes: 1}}"));

  private Commands commands(Lease lease) {
    return new Commands(login, views, target, lease);
  }

  private <T> Observed<T> monitored(String what, Supplier<Observed<T>> read) {
    return Observed.attempt(what, grant(), read);
  }

  @Override
  public Observed<Session> activity(Lease lease) {
    return monitored(
        "other clients' operations", () -> RunningOperations.activity(commands(lease)));
  }

  @Override
  public Observed<Session> locks(Lease lease) {
    return monitored("other clients' locks", () -> RunningOperations.locks(commands(lease)));
  }

  @Override
  public Observed<StatementLoad> slowQueries(Lease lease) {
    return monitored(
        "the profiler or the log of slow operations", () -> SlowOperations.read(commands(lease)));
  }

  private List<CollectionInfo> stored(Lease lease) {
    return new MongoCatalog(commands(lease))
        .collections(List.of()).stream().filter(each -> !each.isView()).toList();
  }

  /** Hands over an entry for each shard, and says which collections gave none. */
  private List<Finding> survey(
      Lease lease,
      List<CollectionInfo> collections,
      String what,
      List<BsonDocument> stages,
      BiConsumer<String, JsonNode> each) {
    Survey survey = new Survey(commands(lease), collection -> stages);
    survey.run(collections, (name, entry) -> each.accept(name, Documents.tree(entry)));
    return survey.failures().values().stream()
        .limit(1)
        .map(
            failure ->
                Finding.unchecked(
                    what
                        + " of "
                        + Texts.some(survey.failures().keySet(), 3)
                        + ": "
                        + failure.getMessage(),
                    failure instanceof MongoFailures.Denied ? grant() : ""))
        .toList();
  }

  @Override
  public Observed<IndexUse> indexUse(Lease lease) {
    List<CollectionInfo> collections = stored(lease);
    Map<List<String>, Long> bytes = new HashMap<>();
    survey(
        lease,
        collections,
        "the size",
        SIZES,
        (name, sizes) ->
            sizes
                .path("indexSizes")
                .forEachEntry(
                    (index, size) -> bytes.merge(List.of(name, index), size.asLong(), Long::sum)));
    Map<List<String>, IndexUse> uses = new LinkedHashMap<>();
    List<Finding> unread =
        survey(
            lease,
            collections,
            "the index use",
            List.of(doc("$indexStats", doc())),
            (name, use) -> {
              List<String> key = List.of(name, text(use.path("name")));
              long onOtherShards = uses.containsKey(key) ? uses.get(key).scans() : 0;
              long scans = onOtherShards + use.at("/accesses/ops").asLong();
              String since =
                  text(use.at("/accesses/since/$date")).replaceFirst("T(.{5}).*", " $1 UTC")
                      + " on this member";
              uses.put(
                  key,
                  new IndexUse(
                      TableName.of(name), key.get(1), scans, bytes.getOrDefault(key, -1L), since));
            });
    return new Observed<>(List.copyOf(uses.values()), List.of(), unread);
  }

  @Override
  public Observed<StoredObject> storage(Lease lease) {
    Map<String, StoredObject> objects = new HashMap<>();
    List<Finding> unread =
        survey(
            lease,
            stored(lease),
            "the size",
            SIZES,
            (name, sizes) ->
                objects.merge(
                    name,
                    new StoredObject(
                        name, sizes.path("totalSize").asLong(-1), sizes.path("count").asLong(-1)),
                    (a, b) -> new StoredObject(name, a.bytes() + b.bytes(), a.rows() + b.rows())));
    // The advisor lists the largest.
    return new Observed<>(List.copyOf(objects.values()), List.of(), unread)
        .and(monitored("the disk's use", () -> Observed.gauges(disk(lease))));
  }

  private List<Gauge> disk(Lease lease) {
    JsonNode stats = commands(lease).ask(doc("dbStats", 1));
    double used = stats.path("fsUsedSize").asDouble();
    double size = stats.path("fsTotalSize").asDouble();
    String remedy = "Add disk space, or remove old data and run compact.";
    return size > 0 ? List.of(new Gauge(Gauge.Kind.DISK, "disk", used, size, remedy)) : List.of();
  }

  @Override
  public Observed<Void> replication(Lease lease) {
    if (!commands(lease).admin().ask(doc("isMaster", 1)).has("setName")) {
      return Observed.of(List.of());
    }
    return monitored(
        "the replica set's status",
        () -> members(commands(lease).admin().ask(doc("replSetGetStatus", 1)).path("members")));
  }

  private static Observed<Void> members(JsonNode members) {
    double newest = members.valueStream().mapToDouble(MongoDiagnostics::applied).max().orElse(0);
    List<Gauge> gauges = new ArrayList<>();
    List<Finding> findings = new ArrayList<>();
    for (JsonNode member : members) {
      String name = text(member.path("name"));
      String state = text(member.path("stateStr"));
      if (state.equals("SECONDARY")) {
        gauges.add(
            new Gauge(
                Gauge.Kind.REPLICATION_LAG,
                "secondary " + name,
                newest - applied(member),
                0,
                "Check its disk, its network and any long operation on it."));
      } else if (!state.equals("PRIMARY") && !state.equals("ARBITER")) {
        String reason = Texts.brief(text(member.path("lastHeartbeatMessage")), 140);
        findings.add(
            Finding.warning(
                ("member " + name + " is " + state + " " + reason).strip(),
                "Check that it is running, and read its log."));
      }
    }
    if (!members.findValuesAsText("stateStr").contains("PRIMARY")) {
      findings.add(
          Finding.critical(
              "the replica set has no primary, so it takes no writes",
              "Bring a majority of its voting members back."));
    }
    return new Observed<>(List.of(), gauges, findings);
  }

  private static double applied(JsonNode member) {
    return member.at("/optime/ts/$timestamp/t").asDouble(-1);
  }

  @Override
  public String dropIndex(TableName table, String index) {
    return Shell.collection(table.name()) + ".dropIndex(" + Json.write(index) + ")";
  }

  private String grant() {
    return Shell.grant(target, "clusterMonitor", Commands.ADMIN)
        + "\n// That role also reads a replica set's oplog. The doctor command prints a narrower one.";
  }
}
