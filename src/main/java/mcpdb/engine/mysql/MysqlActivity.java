package mcpdb.engine.mysql;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mcpdb.domain.call.Deferred;
import mcpdb.domain.call.Lease;
import mcpdb.domain.health.Finding;
import mcpdb.domain.health.Observed;
import mcpdb.domain.health.Session;
import mcpdb.domain.text.Texts;
import mcpdb.engine.sql.CheckBatch;
import mcpdb.engine.sql.Row;
import mcpdb.engine.sql.SqlReader;

/**
 * Puts sessions together from views that each need another right, so that one missing view costs
 * only its part.
 */
final class MysqlActivity {
  /** InnoDB gives this thread id to a prepared XA transaction whose client has gone. */
  private static final String DETACHED = "0";

  private static final Pattern LOCK_WAIT = Pattern.compile("Waiting for .*(lock|flush)|User lock");
  private static final String ENABLE_LOCKS =
      "With performance_schema=ON, run this; it shows the locks taken from then on:\nUPDATE performance_schema.setup_instruments SET enabled = 'YES' WHERE name = 'wait/lock/metadata/sql/mdl';";

  private static final String END_XA =
      "XA RECOVER CONVERT XID; -- then: XA ROLLBACK X'<the first gtrid_length bytes of data>', X'<the rest>', <formatID>;";
  private static final String END_MARIADB_XA =
      "XA RECOVER FORMAT='SQL'; -- then: XA ROLLBACK <data>;";
  private final SqlReader reader;
  private final Lease lease;
  private final CheckBatch batch;
  private final Deferred<List<Row>> rowLocks;
  private final Deferred<List<Row>> tableLocks;
  private final Deferred<List<Row>> statements;
  private final Set<Finding> findings = new LinkedHashSet<>();
  private final Map<String, Double> transactionAges = new HashMap<>();
  private final Map<String, Wait> waits = new HashMap<>();

  /** Whom a session waits for, and for what. */
  record Wait(List<String> blockers, String lock) {}

  MysqlActivity(SqlReader reader, Lease lease, CheckBatch batch) {
    this.reader = reader;
    this.lease = lease;
    this.batch = batch;
    this.rowLocks =
        new Deferred<>(
            lease,
            own ->
                reader.resource(
                    own, batch.facts().flag("old") ? "mariadb/row_waits" : "row_waits"));
    this.tableLocks = new Deferred<>(lease, own -> reader.resource(own, "metadata_locks"));
    this.statements = new Deferred<>(lease, own -> reader.resource(own, "last_statements"));
  }

  /**
   * Holders of locks and last statements are asked for only when a session waits or idles in a
   * transaction.
   */
  Observed<Session> observe(List<Row> processes) {
    List<Row> transactions = batch.rows("transactions");
    transactions.forEach(row -> transactionAges.put(row.text("id"), row.figure("seconds")));
    boolean rowsLocked = transactions.stream().anyMatch(row -> row.flag("waits"));
    List<Row> stuck =
        processes.stream().filter(row -> LOCK_WAIT.matcher(row.text("state")).matches()).toList();
    List<Deferred<?>> needed = new ArrayList<>();
    if (rowsLocked) {
      needed.add(rowLocks);
    }
    if (!stuck.isEmpty()) {
      needed.add(tableLocks);
    }
    if (!needed.isEmpty()) {
      needed.add(statements);
    }
    reader.share(lease, needed);
    if (rowsLocked) {
      rowWaits(transactions, processes);
    }
    if (!stuck.isEmpty()) {
      tableWaits(stuck, processes);
    }
    Map<String, String> last = lastStatements(processes);
    Map<String, String> applications =
        batch.rows("applications").stream()
            .collect(
                Collectors.toMap(
                    row -> row.text("id"),
                    row -> row.text("application"),
                    (first, second) -> first));
    transactions.stream()
        .filter(row -> row.flag("rolls_back") && row.count("changed") >= 10_000)
        .forEach(
            row ->
                findings.add(
                    Finding.warning(
                        "session "
                            + row.text("id")
                            + " is rolling back, with "
                            + row.count("changed")
                            + " rows to go, and keeps its locks until then",
                        "Let it finish: a restart would only begin again.")));
    Stream<Session> prepared =
        transactions.stream()
            .filter(row -> row.text("id").equals(DETACHED) && row.flag("holds"))
            .map(
                row ->
                    Session.of(named(DETACHED), Session.State.PREPARED, row.figure("seconds"))
                        .stopCommand(batch.facts().flag("mariadb") ? END_MARIADB_XA : END_XA)
                        .build());
    return new Observed<>(
        Stream.concat(processes.stream().map(row -> session(row, last, applications)), prepared)
            .toList(),
        List.of(),
        List.copyOf(findings));
  }

  private List<Row> optional(Deferred<List<Row>> read, String what) {
    Observed<Row> rows =
        Observed.attempt(what, MysqlHealth.GRANT_STATISTICS, () -> Observed.of(read.get()));
    findings.addAll(rows.findings());
    return rows.items();
  }

  private void rowWaits(List<Row> transactions, List<Row> processes) {
    optional(rowLocks, "who holds the row locks").stream()
        .collect(Collectors.groupingBy(row -> row.text("id")))
        .forEach(
            (id, rows) ->
                waits.put(
                    id,
                    new Wait(
                        rows.stream().map(row -> row.text("blocker")).distinct().toList(),
                        rows.get(0).text("waits_for"))));
    List<String> waiting =
        ids(transactions, row -> row.flag("waits") && !waits.containsKey(row.text("id")));
    List<Row> unexplained =
        processes.stream().filter(row -> waiting.contains(row.text("id"))).toList();
    // If the server names any holder, the other waits have merely ended between two reads.
    if (waits.isEmpty() && !unexplained.isEmpty()) {
      infer(
          unexplained,
          "a row lock",
          ids(transactions, row -> !row.flag("waits") && row.flag("holds")),
          MysqlHealth.ENABLE_STATISTICS);
    }
  }

  private void tableWaits(List<Row> stuck, List<Row> processes) {
    MetadataLocks locks = new MetadataLocks(optional(tableLocks, "who holds the metadata locks"));
    Set<String> stuckIds = Set.copyOf(ids(stuck, row -> true));
    List<Row> unexplained = new ArrayList<>();
    for (Row row : stuck) {
      locks
          .waitOf(row.text("id"), stuckIds)
          .or(() -> flushWait(row, processes, stuckIds, locks))
          .ifPresentOrElse(wait -> waits.put(row.text("id"), wait), () -> unexplained.add(row));
    }
    if (!unexplained.isEmpty()) {
      Row first = longest(unexplained);
      // The holder's transaction or statement began before the wait; a transaction's age is known
      // only to the second.
      infer(
          unexplained,
          first.text("state").replaceFirst("^Waiting for ", "a ").replace("User", "a user"),
          ids(
              processes,
              row ->
                  !stuckIds.contains(row.text("id"))
                      && Math.max(
                              age(row) < 0 ? -1 : age(row) + 1,
                              row.flag("is_running") && row.figure("seconds") > 0
                                  ? row.figure("seconds")
                                  : -1)
                          >= first.figure("seconds")),
          locks.isEmpty() ? ENABLE_LOCKS : "");
    }
  }

  /** A flush waits for no listed lock, but for the older statements that have a table open. */
  private static Optional<Wait> flushWait(
      Row waiter, List<Row> processes, Set<String> stuck, MetadataLocks locks) {
    List<String> older =
        ids(
            processes,
            row ->
                row.flag("is_running")
                    && !stuck.contains(row.text("id"))
                    && row.figure("seconds") >= waiter.figure("seconds")
                    && locks.holdsTable(row.text("id")));
    return waiter.text("state").endsWith("flush") && !older.isEmpty()
        ? Optional.of(new Wait(older, "older statements to close their tables"))
        : Optional.empty();
  }

  /**
   * Where the server keeps no record of holders, a lone suspect is shown as the root, and several
   * are only listed.
   */
  private void infer(List<Row> waiters, String lock, List<String> suspects, String howToRecord) {
    if (suspects.size() == 1) {
      waiters.forEach(
          row -> waits.put(row.text("id"), new Wait(suspects, lock + " (holder inferred)")));
      findings.add(
          Finding.unchecked(
              "no record of the lock's holder is in sight. Session "
                  + named(suspects.get(0))
                  + " is the only one whose transaction or statement fits, but an idle session's LOCK TABLES would not show",
              howToRecord));
    } else {
      Row first = longest(waiters);
      findings.add(
          new Finding(
              first.figure("seconds") > 1 ? Finding.Severity.CRITICAL : Finding.Severity.NOTICE,
              Texts.count(waiters.size(), "session")
                  + " waiting for "
                  + lock
                  + " whose holder does not show; longest, "
                  + first.text("id")
                  + " for "
                  + Texts.duration(first.figure("seconds"))
                  + ": "
                  + Texts.brief(first.text("statement"), 140)
                  + (suspects.isEmpty()
                      ? "\nNo transaction in sight fits; an idle session may have run LOCK TABLES"
                      : "\nThe root is likely one of "
                          + Texts.some(suspects, 10)
                          + ", which the activity topic shows"),
              howToRecord));
    }
  }

  private static String named(String id) {
    return id.equals(DETACHED) ? "XA (no session)" : id;
  }

  private static Row longest(List<Row> processes) {
    return Collections.max(processes, Comparator.comparingDouble(row -> row.figure("seconds")));
  }

  private static List<String> ids(List<Row> rows, Predicate<Row> wanted) {
    return rows.stream().filter(wanted).map(row -> row.text("id")).toList();
  }

  /** The process list shows none for an idle session, which is what a root blocker usually is. */
  private Map<String, String> lastStatements(List<Row> processes) {
    Set<String> blockers =
        waits.values().stream()
            .flatMap(wait -> wait.blockers().stream())
            .collect(Collectors.toSet());
    List<String> idle =
        ids(processes, row -> !row.flag("is_running")).stream()
            .filter(id -> blockers.contains(id) || transactionAges.containsKey(id))
            .toList();
    if (idle.isEmpty()) {
      return Map.of();
    }
    Map<String, String> last =
        optional(statements, "idle sessions' last statements").stream()
            .collect(
                Collectors.toMap(
                    row -> row.text("id"), row -> row.text("statement"), (outer, nested) -> outer));
    if (last.isEmpty()
        && idle.stream().anyMatch(blockers::contains)
        && findings.stream()
            .noneMatch(finding -> finding.nextStep().equals(MysqlHealth.GRANT_STATISTICS))) {
      findings.add(
          Finding.unchecked(
              "the server does not record idle sessions' last statements",
              "With performance_schema=ON, run:\nUPDATE performance_schema.setup_consumers SET enabled = 'YES' WHERE name = 'events_statements_current';"));
    }
    return last;
  }

  private double age(Row process) {
    return transactionAges.getOrDefault(process.text("id"), -1.0);
  }

  private Session session(Row row, Map<String, String> last, Map<String, String> applications) {
    String id = row.text("id");
    Wait wait =
        waits.getOrDefault(
            id,
            new Wait(
                List.of(),
                row.text("state").matches("(?i)(waiting|.* disk|creating sort).*")
                    ? row.text("state")
                    : ""));
    boolean running = row.flag("is_running");
    return Session.of(
            id,
            running
                ? Session.State.RUNNING
                : transactionAges.containsKey(id)
                    ? Session.State.IDLE_IN_TRANSACTION
                    : Session.State.IDLE,
            row.figure("seconds"))
        .user(row.text("user_name"))
        .transactionSeconds(age(row))
        .statement(running ? row.text("statement") : last.getOrDefault(id, ""))
        .blockedBy(wait.blockers().stream().map(MysqlActivity::named).toList())
        .waitsFor(wait.lock())
        .stopCommand("KILL " + id + ";")
        .application(applications.getOrDefault(id, ""))
        .host(row.text("host"))
        .build();
  }
}
