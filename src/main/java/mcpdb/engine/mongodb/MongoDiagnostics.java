package mcpdb.engine.mongodb;

import static mcpdb.engine.mongodb.Documents.doc;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import mcpdb.domain.call.Deferred;
import mcpdb.domain.call.Lease;
import mcpdb.domain.catalog.TableName;
import mcpdb.domain.error.ErrorKind;
import mcpdb.domain.error.ToolException;
import mcpdb.domain.health.Checked;
import mcpdb.domain.health.Examination;
import mcpdb.domain.health.Finding;
import mcpdb.domain.health.Gauge;
import mcpdb.domain.health.Observed;
import mcpdb.domain.health.Topic;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.driver.Diagnostics;
import mcpdb.driver.HealthChecks;
import mcpdb.driver.Rules;
import mcpdb.json.Json;
import org.bson.BsonDocument;

/** MongoDB's own data about its health, from the member that serves this connection's reads. */
record MongoDiagnostics(Login login, Views views, ConnectionTarget target) implements Diagnostics {
  private static final Rules RULES = new Rules(MongoDiagnostics.class, "rules.txt");
  private static final String STATUS =
      "{serverStatus: 1, oplog: 1, locks: 0, tcmalloc: 0, network: 0}";
  private static final String PARAMETERS =
      "{getParameter: 1, notablescan: 1, ttlMonitorEnabled: 1, transactionLifetimeLimitSeconds: 1, cursorTimeoutMillis: 1, internalQueryMaxBlockingSortMemoryUsageBytes: 1, logLevel: 1}";

  private static final long LOCK_MILLIS = 1000;

  private Commands commands(Lease lease) {
    return new Commands(login, views, target, lease);
  }

  @Override
  public List<Checked> examine(Lease lease, Examination wanted) {
    Function<ToolException, String> grant =
        failure ->
            failure instanceof MongoFailures.Denied
                ? MongoAccounts.monitorRole(target.database())
                    + "\n"
                    + Shell.grant(target, MongoAccounts.MONITOR, Commands.ADMIN)
                : "";
    HealthChecks checks = new HealthChecks(lease, wanted, grant);
    Deferred<JsonNode> status =
        checks.read(own -> commands(own).admin().ask(BsonDocument.parse(STATUS)));
    Deferred<List<Operation>> running =
        checks.read(own -> RunningOperations.operations(commands(own)));
    Deferred<SlowOperations> slow = checks.read(own -> unlessBlocked(own, SlowOperations::read));
    Deferred<CollectionStatistics> collections =
        checks.read(
            own ->
                unlessBlocked(
                    own,
                    commands ->
                        new CollectionStatistics(
                            commands, wanted.topics().contains(Topic.INDEXES), grant)));
    Deferred<JsonNode> members =
        checks.read(own -> commands(own).admin().ask(doc("replSetGetStatus", 1)));
    Deferred<JsonNode> role =
        checks.read(
            own -> {
              JsonNode answer = commands(own).admin().ask(doc("isMaster", 1));
              if (answer.has("setName") && wanted.topics().contains(Topic.REPLICATION)) {
                Deferred.makeAll(own, List.of(members));
              }
              return answer;
            });
    // The longest chains of reads start first.
    checks.add(Topic.STORAGE, "sizes", collections, CollectionStatistics::storage);
    checks.add(
        Topic.INDEXES,
        "index use",
        collections,
        read -> read.indexUse(role.get().path("secondary").asBoolean(), time(role.get())));
    checks.add(
        Topic.SLOW_QUERIES,
        "slow operations",
        slow,
        read -> read.observe(time(role.get()), wanted.seconds()));
    checks.add(
        Topic.SETTINGS,
        "the profiler",
        slow,
        read ->
            read.profilerLevel() < 2
                ? Observed.none()
                : Observed.only(
                    Finding.notice(
                        "the profiler is at level 2, which records every operation and slows a busy server",
                        "db.setProfilingLevel(1)")));
    checks.add(
        Topic.REPLICATION,
        "members",
        role,
        read -> read.has("setName") ? ReplicaSet.members(members.get()) : Observed.none());
    checks.alsoFor(Topic.INDEXES, role);
    checks.alsoFor(Topic.SLOW_QUERIES, role);
    checks.add(Topic.LOCKS, "lock waits", running, RunningOperations::locks);
    checks.add(Topic.ACTIVITY, "operations", running, RunningOperations::activity);
    checks.add(
        Topic.ACTIVITY, "connections", status, read -> connections(read.path("connections")));
    checks.add(Topic.REPLICATION, "the oplog", status, ReplicaSet::oplog);
    checks.add(
        Topic.STORAGE,
        "the disk",
        checks.read(own -> unlessBlocked(own, commands -> commands.ask(doc("dbStats", 1)))),
        MongoDiagnostics::disk);
    checks.add(RULES, "counters", status, grant, read -> List.of(Rules.figures(read)));
    checks.add(
        RULES,
        "parameters",
        checks.read(
            own ->
                wanted.topics().contains(Topic.SETTINGS)
                    ? Rules.figures(commands(own).admin().ask(BsonDocument.parse(PARAMETERS)))
                    : Map.<String, String>of()),
        grant,
        List::of);
    return checks.run();
  }

  /**
   * A read that takes locks. MongoDB has no limit on the wait alone, so one that is merely slow is
   * made again with the full time.
   */
  private <T> T unlessBlocked(Lease lease, Function<Commands, T> read) {
    try {
      return read.apply(new Commands(login, views, target, lease, LOCK_MILLIS));
    } catch (ToolException e) {
      if (e.kind() != ErrorKind.TIMED_OUT || lease.isOverdue()) {
        throw e;
      }
    }
    if (Observed.attempt("", "", () -> Observed.of(RunningOperations.operations(commands(lease))))
        .items()
        .stream()
        .anyMatch(operation -> operation.waitsForLock() || operation.isExclusive())) {
      throw ToolException.failed(
          "given up after a second, while other operations hold or wait for locks");
    }
    return read.apply(commands(lease));
  }

  private static Instant time(JsonNode role) {
    return SlowOperations.time(role.at("/localTime/$date"), Instant.now());
  }

  private static Observed<?> connections(JsonNode connections) {
    double open = connections.path("current").asDouble(-1);
    return open < 0
        ? Observed.none()
        : Observed.gauges(
            List.of(
                new Gauge(
                    Gauge.Kind.CONNECTIONS,
                    "connections",
                    open,
                    open + connections.path("available").asDouble(),
                    "Lower maxPoolSize in the applications, or raise net.maxIncomingConnections.")));
  }

  private static Observed<?> disk(JsonNode stats) {
    double size = stats.path("fsTotalSize").asDouble();
    return size > 0
        ? Observed.gauges(
            List.of(
                new Gauge(
                    Gauge.Kind.DISK,
                    "disk",
                    stats.path("fsUsedSize").asDouble(),
                    size,
                    "Add disk space, or remove old data and run compact.")))
        : Observed.none();
  }

  @Override
  public String dropIndex(TableName table, String index) {
    return Shell.collection(table.name()) + ".dropIndex(" + Json.write(index) + ")";
  }

  @Override
  public boolean keepsToOneDatabase() {
    return true;
  }
}
