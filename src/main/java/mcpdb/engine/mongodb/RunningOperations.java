package mcpdb.engine.mongodb;

import static mcpdb.engine.mongodb.Documents.doc;
import static mcpdb.engine.mongodb.Documents.figure;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import mcpdb.domain.call.Lease;
import mcpdb.domain.health.Finding;
import mcpdb.domain.health.Gauge;
import mcpdb.domain.health.Observed;
import mcpdb.domain.health.Session;
import mcpdb.domain.text.Texts;
import org.bson.BsonDocument;

/** What clients are doing now, and who waits for whom. */
final class RunningOperations {
  private static final int MOST_OPERATIONS = 1000;

  private RunningOperations() {}

  static Observed<Session> activity(Commands commands, Lease lease) {
    List<Operation> operations = operations(commands, lease);
    Object connections =
        commands
            .ask(
                lease,
                Commands.ADMIN,
                doc("serverStatus", 1, "metrics", 0, "wiredTiger", 0, "locks", 0))
            .get("connections");
    double open = figure(connections, "current");
    return new Observed<>(
        sessions(operations),
        open < 0
            ? List.of()
            : List.of(
                new Gauge(
                    Gauge.Kind.CONNECTIONS,
                    "connections",
                    open,
                    open + figure(connections, "available"),
                    "Lower maxPoolSize in the applications, or raise net.maxIncomingConnections.")),
        operations.stream()
            .filter(operation -> operation.scans() && operation.seconds() >= 1)
            .limit(3)
            .map(
                operation ->
                    Finding.warning(
                        "operation "
                            + operation.id()
                            + " has been in a collection scan (COLLSCAN) of "
                            + operation.namespace()
                            + " for "
                            + Texts.duration(operation.seconds())
                            + ": "
                            + Texts.brief(operation.statement(), 200),
                        "explain_query gives the index for it. To end it:\n"
                            + operation.session(List.of()).stopCommand()))
            .toList());
  }

  static Observed<Session> locks(Commands commands, Lease lease) {
    List<Session> sessions = sessions(operations(commands, lease));
    List<Finding> findings = new ArrayList<>();
    sessions.stream()
        .filter(
            session ->
                !session.waitsFor().isEmpty()
                    && session.blockedBy().isEmpty()
                    && session.seconds() >= 1)
        .limit(3)
        .forEach(
            session ->
                findings.add(
                    Finding.warning(
                        "operation "
                            + session.id()
                            + " waits for "
                            + session.waitsFor()
                            + ", and no client's operation explains it: "
                            + Texts.brief(session.statement(), 140),
                        "Look for an index build or a migration in db.currentOp({$all:true}).")));
    if (sessions.stream().anyMatch(session -> !session.blockedBy().isEmpty())) {
      findings.add(
          Finding.info(
              "MongoDB does not name a lock's holder: blockers are inferred from their age and lock modes"));
    }
    return new Observed<>(sessions, List.of(), findings);
  }

  private static List<Operation> operations(Commands commands, Lease lease) {
    BsonDocument clients =
        doc(
            "$or",
            List.of(
                doc("active", true, "client", doc("$exists", true)),
                doc("active", true, "client_s", doc("$exists", true)),
                doc("transaction.timeOpenMicros", doc("$exists", true)),
                doc("desc", "fsyncLockWorker")));
    return commands
        .list(
            lease,
            Commands.ADMIN,
            doc(
                "aggregate",
                1,
                "pipeline",
                List.of(
                    doc(
                        "$currentOp",
                        doc("allUsers", true, "idleSessions", true, "truncateOps", true)),
                    doc("$match", clients),
                    doc("$project", doc("lockStats", 0, "clientMetadata", 0)),
                    doc("$sort", doc("microsecs_running", -1)),
                    doc("$limit", MOST_OPERATIONS))))
        .stream()
        .map(Operation::new)
        .filter(
            operation ->
                !operation.isBackground()
                    && !operation.statement().contains("$currentOp")
                    && !operation.statement().contains(Commands.OWN))
        .toList();
  }

  private static List<Session> sessions(List<Operation> operations) {
    return operations.stream()
        .map(operation -> operation.session(blockers(operation, operations)))
        .toList();
  }

  /**
   * MongoDB does not say who holds a lock, so the holders are inferred: an exclusive lock on the
   * same collection, fsyncLock, or else the older open transactions.
   */
  private static List<String> blockers(Operation waiter, List<Operation> all) {
    if (!waiter.waitsForLock() && !waiter.retriesWrite()) {
      return List.of();
    }
    List<Predicate<Operation>> suspects =
        List.of(
            other ->
                waiter.waitsForLock()
                    && other.isExclusive()
                    && other.namespace().equals(waiter.namespace())
                    && other.seconds() > waiter.seconds(),
            Operation::holdsFsyncLock,
            other -> other.inTransaction() && other.transactionSeconds() >= waiter.seconds(),
            other ->
                !other.waitsForLock()
                    && other.namespace().equals(waiter.namespace())
                    && other.seconds() > waiter.seconds());
    return suspects.stream()
        .map(
            suspect ->
                all.stream()
                    .filter(other -> !other.id().equals(waiter.id()))
                    .filter(suspect)
                    .map(Operation::id)
                    .toList())
        .filter(ids -> !ids.isEmpty())
        .findFirst()
        .orElse(List.of());
  }
}
