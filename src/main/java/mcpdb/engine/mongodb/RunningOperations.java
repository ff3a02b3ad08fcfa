package mcpdb.engine.mongodb;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import mcpdb.domain.health.Finding;
import mcpdb.domain.health.Observed;
import mcpdb.domain.health.Session;
import mcpdb.domain.text.Texts;
import org.bson.BsonDocument;

/** What clients are doing now, and who waits for whom. */
final class RunningOperations {
  private static final String CLIENTS_OPERATIONS =
      """
      {aggregate: 1, pipeline: [
        {$currentOp: {allUsers: true, idleSessions: true, idleConnections: true, truncateOps: true}},
        {$match: {$or: [
          {client: {$exists: true}}, {client_s: {$exists: true}},
          {'transaction.timeOpenMicros': {$exists: true}},
          {desc: 'fsyncLockWorker'}]}},
        {$project: {lockStats: 0, clientMetadata: 0}},
        {$sort: {microsecs_running: -1}},
        {$limit: 5000}]}
      """;

  private RunningOperations() {}

  static Observed<Session> activity(List<Operation> operations) {
    return new Observed<>(
        sessions(operations),
        List.of(),
        operations.stream()
            .filter(
                operation ->
                    operation.scans()
                        && operation.seconds() >= 1
                        && !operation.waitsForLock()
                        && !operation.retriesWrite())
            .limit(3)
            .map(RunningOperations::longScan)
            .toList());
  }

  private static Finding longScan(Operation operation) {
    return Finding.warning(
        "operation %s has been in a collection scan (COLLSCAN) of %s for %s: %s"
            .formatted(
                operation.id(),
                operation.namespace(),
                Texts.duration(operation.seconds()),
                Texts.brief(operation.statement(), 200)),
        "explain_query gives the index for it. To end it:\n"
            + operation.session(List.of()).stopCommand());
  }

  private static Finding unexplainedWait(Session session) {
    return Finding.warning(
        "operation %s waits for %s, and no client's operation explains it: %s"
            .formatted(session.id(), session.waitsFor(), Texts.brief(session.statement(), 140)),
        "Look for an index build or a migration in db.currentOp({$all:true}).");
  }

  static Observed<Session> locks(List<Operation> operations) {
    List<Session> sessions = sessions(operations);
    List<Finding> findings = new ArrayList<>();
    if (operations.stream().anyMatch(Operation::holdsFsyncLock)) {
      findings.add(Finding.critical("fsyncLock is held, so every write waits", "db.fsyncUnlock()"));
    }
    sessions.stream()
        .filter(session -> !session.waitsFor().isEmpty() && session.blockedBy().isEmpty())
        .filter(session -> session.seconds() >= 1)
        .limit(3)
        .forEach(session -> findings.add(unexplainedWait(session)));
    if (sessions.stream().anyMatch(session -> !session.blockedBy().isEmpty())) {
      findings.add(
          Finding.info(
              "MongoDB does not name a lock's holder: blockers are inferred from their age and lock modes"));
    }
    return new Observed<>(sessions, List.of(), findings);
  }

  static List<Operation> operations(Commands commands) {
    return commands.admin().list(BsonDocument.parse(CLIENTS_OPERATIONS)).stream()
        .map(fields -> new Operation(fields, commands.lease().masks()))
        .filter(operation -> !operation.isBackground())
        .filter(
            operation ->
                Stream.of("$currentOp", Commands.OWN).noneMatch(operation.statement()::contains))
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
        .map(suspect -> suspect.and(other -> !other.id().equals(waiter.id())))
        .map(suspect -> all.stream().filter(suspect).map(Operation::id).toList())
        .filter(ids -> !ids.isEmpty())
        .findFirst()
        .orElse(List.of());
  }
}
