package mcpdb.engine.mongodb;

import static mcpdb.engine.mongodb.Documents.figure;
import static mcpdb.engine.mongodb.Documents.flag;
import static mcpdb.engine.mongodb.Documents.text;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import mcpdb.domain.health.Session;
import mcpdb.json.Json;

/** One entry of $currentOp, the profiler or the slow-query log, which name their fields alike. */
record Operation(Map<String, Object> fields) {
  /** What drivers add to every command. */
  private static final Set<String> ENVELOPE =
      Set.of(
          "lsid",
          "txnNumber",
          "autocommit",
          "startTransaction",
          "cursor",
          "batchSize",
          "singleBatch",
          "maxTimeMS",
          "maxTimeMSOpOnly",
          "readConcern",
          "writeConcern",
          "ordered",
          "comment",
          "apiVersion",
          "shardVersion",
          "databaseVersion",
          "clientOperationKey",
          "mayBypassWriteBlocking");

  private Map<String, Object> command() {
    return Stream.of(
            Json.at(fields, "cursor", "originatingCommand"),
            fields.get("originatingCommand"),
            fields.get("command"))
        .filter(Objects::nonNull)
        .findFirst()
        .map(Json::map)
        .orElse(Map.of());
  }

  String name() {
    return command().keySet().stream().findFirst().orElse("");
  }

  String namespace() {
    return text(fields, "ns");
  }

  String plan() {
    return text(fields, "planSummary");
  }

  boolean scans() {
    return plan().contains("COLLSCAN");
  }

  /** A pipeline that sums up every document must read them all, whatever indexes there are. */
  boolean summarizesAll() {
    return Json.list(command().get("pipeline")).stream()
        .limit(1)
        .flatMap(stage -> Json.map(stage).keySet().stream())
        .anyMatch(
            Set.of("$group", "$count", "$sortByCount", "$bucket", "$bucketAuto", "$facet")
                ::contains);
  }

  /**
   * Heartbeats and tailing cursors wait by design, and this server's catalog reads are no one's
   * workload.
   */
  boolean isBackground() {
    return Set.of("hello", "isMaster", "ismaster", "replSetHeartbeat").contains(name())
        || flag(command(), "tailable")
        || flag(fields, "cursor", "tailable")
        || text(command(), "comment").startsWith(Commands.OWN)
        || text(command(), "pipeline").startsWith("[{\"$changeStream\"");
  }

  String statement() {
    Map<String, Object> shown = new LinkedHashMap<>(command());
    shown
        .keySet()
        .removeIf(
            key -> ENVELOPE.contains(key) || (key.startsWith("$") && !key.equals("$truncated")));
    // An update or a delete is listed by its parts, without its collection.
    return shown.isEmpty()
        ? ""
        : (name().equals("q")
                ? text(fields, fields.containsKey("op") ? "op" : "type") + " " + namespace() + " "
                : "")
            + Json.write(shown);
  }

  /** Equal for statements that differ only in their values. */
  String shape() {
    return String.join(
        " ",
        namespace(),
        name(),
        plan(),
        text(fields, fields.containsKey("queryShapeHash") ? "queryShapeHash" : "queryHash"));
  }

  double millis() {
    return Math.max(0, Math.max(figure(fields, "millis"), figure(fields, "durationMillis")));
  }

  double seconds() {
    return (flag(fields, "active")
            ? figure(fields, "microsecs_running")
            : figure(fields, "transaction", "timeInactiveMicros"))
        / 1e6;
  }

  double transactionSeconds() {
    return figure(fields, "transaction", "timeOpenMicros") / 1e6;
  }

  boolean inTransaction() {
    return transactionSeconds() >= 0;
  }

  boolean holdsFsyncLock() {
    return text(fields, "desc").equals("fsyncLockWorker");
  }

  boolean waitsForLock() {
    return flag(fields, "waitingForLock");
  }

  /**
   * A write that meets an open transaction's document tries again and again, without waiting for a
   * lock.
   */
  boolean retriesWrite() {
    return flag(fields, "active") && figure(fields, "writeConflicts") >= 10 && seconds() >= 1;
  }

  boolean isExclusive() {
    return Stream.of("Global", "Database", "Collection")
        .anyMatch(level -> List.of("W", "R").contains(text(fields, "locks", level)));
  }

  String id() {
    return fields.containsKey("opid") ? text(fields, "opid") : text(fields, "lsid", "id", "$uuid");
  }

  Session session(List<String> blockedBy) {
    String user =
        Json.list(fields.get("effectiveUsers")).stream()
            .map(each -> text(each, "user"))
            .findFirst()
            .orElse("");
    String stop =
        holdsFsyncLock()
            ? "db.fsyncUnlock()"
            : fields.containsKey("opid")
                ? "db.killOp(" + Json.write(fields.get("opid")) + ")"
                : "db.adminCommand({killSessions:[{id:UUID(\"" + id() + "\")}]})";
    return new Session(
        id(),
        user,
        flag(fields, "active") ? Session.State.RUNNING : Session.State.IDLE_IN_TRANSACTION,
        seconds(),
        transactionSeconds(),
        holdsFsyncLock() ? "fsyncLock" : statement(),
        blockedBy,
        waitsForLock()
            ? "a lock on " + namespace()
            : retriesWrite() ? "a document in " + namespace() : "",
        stop);
  }
}
