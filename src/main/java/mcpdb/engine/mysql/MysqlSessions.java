package mcpdb.engine.mysql;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import mcpdb.domain.Call;
import mcpdb.domain.Finding;
import mcpdb.domain.Observed;
import mcpdb.domain.Session;
import mcpdb.domain.Texts;
import mcpdb.engine.jdbc.HealthRows;
import mcpdb.engine.jdbc.JdbcReader;
import mcpdb.engine.jdbc.Row;

/**
 * Puts sessions together from views that each need another right, so that one missing view costs
 * only its part.
 */
final class MysqlSessions {
  static final String GRANT_PROCESS = "GRANT PROCESS ON *.* TO <this account>;";

  private static final Pattern LOCK_WAIT = Pattern.compile("Waiting for .*(lock|flush)|User lock");
  private static final String ENABLE_LOCKS =
      "With performance_schema=ON, run this; it shows the locks taken from then on:\nUPDATE performance_schema.setup_instruments SET enabled = 'YES' WHERE name = 'wait/lock/metadata/sql/mdl';";

  private final JdbcReader reader;
  private final Call call;
  private final Set<Finding> findings = new LinkedHashSet<>();
  private final Map<String, Double> transactionAges = new HashMap<>();
  private final Map<String, Wait> waits = new HashMap<>();

  /** Whom a session waits for, and for what. */
  record Wait(List<String> blockers, String lock) {}

  MysqlSessions(JdbcReader reader, Call call) {
    this.reader = reader;
    this.call = call;
  }

  Observed<Session> observe() {
    List<Row> processes = reader.resource(call, "processes");
    List<Row> transactions =
        optional(
            "transactions",
            "other accounts' sessions, and all transactions and row locks",
            GRANT_PROCESS);
    transactions.forEach(row -> transactionAges.put(row.text("id"), row.figure("seconds")));
    if (transactions.stream().anyMatch(row -> row.flag("waits"))) {
      rowWaits(transactions);
    }
    List<Row> stuck =
        processes.stream().filter(row -> LOCK_WAIT.matcher(row.text("state")).matches()).toList();
    if (!stuck.isEmpty()) {
      tableWaits(stuck, processes);
    }
    Map<String, String> last = lastStatements(processes);
    return new Observed<>(
        processes.stream().map(row -> session(row, last)).toList(),
        List.of(),
        List.copyOf(findings));
  }

  private List<Row> optional(String resource, String what, String remedy) {
    Observed<Row> rows =
        HealthRows.attempt(what, remedy, () -> Observed.of(reader.resource(call, resource)));
    findings.addAll(rows.findings());
    return rows.items();
  }

  private void rowWaits(List<Row> transactions) {
    optional("row_waits", "who holds the row locks", MysqlInsights.GRANT_STATISTICS).stream()
        .collect(Collectors.groupingBy(row -> row.text("id")))
        .forEach(
            (id, rows) ->
                waits.put(
                    id,
                    new Wait(
                        rows.stream().map(row -> row.text("blocker")).distinct().toList(),
                        rows.get(0).text("waits_for"))));
    List<String> unexplained =
        transactions.stream()
            .filter(row -> row.flag("waits") && !waits.containsKey(row.text("id")))
            .map(row -> row.text("id"))
            .toList();
    if (!unexplained.isEmpty()) {
      findings.add(
          Finding.warning(
              "waiting for a row lock whose holder does not show: " + some(unexplained),
              "The activity topic lists the open transactions."));
    }
  }

  private void tableWaits(List<Row> stuck, List<Row> processes) {
    MetadataLocks locks =
        new MetadataLocks(
            optional(
                "metadata_locks", "who holds the metadata locks", MysqlInsights.GRANT_STATISTICS));
    Set<String> stuckIds = stuck.stream().map(row -> row.text("id")).collect(Collectors.toSet());
    List<Row> unexplained = new ArrayList<>();
    for (Row row : stuck) {
      locks
          .waitOf(row.text("id"), stuckIds)
          .ifPresentOrElse(wait -> waits.put(row.text("id"), wait), () -> unexplained.add(row));
    }
    if (!unexplained.isEmpty()) {
      infer(unexplained, processes, stuckIds);
    }
  }

  /**
   * Without the server's record of holders, the suspects are those whose transaction or statement
   * began before the longest wait.
   */
  private void infer(List<Row> waiters, List<Row> processes, Set<String> stuckIds) {
    Row first =
        waiters.stream()
            .max(Comparator.comparingDouble(row -> row.figure("seconds")))
            .orElseThrow();
    // A transaction's age is known only to the second.
    List<String> suspects =
        processes.stream()
            .filter(
                row ->
                    !stuckIds.contains(row.text("id"))
                        && Math.max(
                                transactionAges.containsKey(row.text("id")) ? age(row) + 1 : -1,
                                row.flag("is_running") ? row.figure("seconds") : -1)
                            >= first.figure("seconds"))
            .map(row -> row.text("id"))
            .toList();
    if (suspects.size() == 1) {
      waiters.forEach(
          row -> waits.put(row.text("id"), new Wait(suspects, lock(row) + " (holder inferred)")));
      findings.add(
          Finding.unchecked(
              "the server does not record who holds metadata locks. Session "
                  + suspects.get(0)
                  + " has the only transaction or statement old enough, but an idle session's LOCK TABLES would not show",
              ENABLE_LOCKS));
    } else {
      findings.add(
          Finding.critical(
              Texts.count(waiters.size(), "session")
                  + " waiting for "
                  + lock(first)
                  + " whose holder does not show; longest, "
                  + first.text("id")
                  + " for "
                  + Texts.duration(first.figure("seconds"))
                  + ": "
                  + Texts.brief(first.text("statement"), 140)
                  + (suspects.isEmpty()
                      ? "\nNo transaction in sight is old enough; an idle session may have run LOCK TABLES"
                      : "\nOld enough to be the root: " + some(suspects)),
              ENABLE_LOCKS));
    }
  }

  private static String lock(Row process) {
    return process.text("state").replaceFirst("^Waiting for ", "a ").replace("User", "a user");
  }

  private static String some(List<String> ids) {
    return ids.stream().limit(10).collect(joining(", "))
        + (ids.size() > 10 ? " and " + (ids.size() - 10) + " more" : "");
  }

  /** The process list shows none for an idle session, which is what a root blocker usually is. */
  private Map<String, String> lastStatements(List<Row> processes) {
    Set<String> blockers =
        waits.values().stream()
            .flatMap(wait -> wait.blockers().stream())
            .collect(Collectors.toSet());
    List<String> idle =
        processes.stream()
            .filter(row -> !row.flag("is_running"))
            .map(row -> row.text("id"))
            .filter(id -> blockers.contains(id) || transactionAges.containsKey(id))
            .toList();
    if (idle.isEmpty()) {
      return Map.of();
    }
    Map<String, String> last =
        optional(
                "last_statements", "idle sessions' last statements", MysqlInsights.GRANT_STATISTICS)
            .stream()
            .collect(
                Collectors.toMap(
                    row -> row.text("id"), row -> row.text("statement"), (outer, nested) -> outer));
    if (last.isEmpty()
        && idle.stream().anyMatch(blockers::contains)
        && findings.stream()
            .noneMatch(finding -> finding.nextStep().equals(MysqlInsights.GRANT_STATISTICS))) {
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

  private Session session(Row row, Map<String, String> last) {
    String id = row.text("id");
    Wait wait = waits.getOrDefault(id, new Wait(List.of(), ""));
    boolean running = row.flag("is_running");
    return new Session(
        id,
        row.text("user_name"),
        running
            ? Session.State.RUNNING
            : transactionAges.containsKey(id)
                ? Session.State.IDLE_IN_TRANSACTION
                : Session.State.IDLE,
        row.figure("seconds"),
        age(row),
        running ? row.text("statement") : last.getOrDefault(id, ""),
        wait.blockers(),
        wait.lock(),
        "KILL " + id + ";");
  }
}
