package mcpdb.advice;

import static java.util.Objects.requireNonNull;
import static mcpdb.domain.text.Texts.part;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import mcpdb.domain.health.Finding;
import mcpdb.domain.health.Session;
import mcpdb.domain.text.Texts;
import org.jspecify.annotations.Nullable;

/**
 * Turns waiting sessions into trees, one for each session that blocks others without waiting
 * itself.
 */
public final class LockAdvisor {
  private static final int MOST_WAITERS_SHOWN = 6;

  /** Busy servers always have waits as short as this. */
  private static final double MOMENT_SECONDS = 1;

  private final Map<String, Session> sessions = new LinkedHashMap<>();
  private final Map<String, List<Session>> waitersOf = new LinkedHashMap<>();
  private final Set<String> placed = new HashSet<>();

  private LockAdvisor(List<Session> all) {
    all.forEach(session -> sessions.putIfAbsent(session.id(), session));
    sessions.values().stream()
        .sorted(Comparator.comparingDouble(Session::seconds).reversed())
        .forEach(
            waiter ->
                waiter
                    .blockedBy()
                    .forEach(
                        id -> waitersOf.computeIfAbsent(id, key -> new ArrayList<>()).add(waiter)));
  }

  public static List<Finding> advise(List<Session> sessions) {
    LockAdvisor advisor = new LockAdvisor(sessions);
    // A deadlock has no session that only blocks, so one of its own stands in as the root.
    Stream<Finding> trees =
        advisor.waitersOf.keySet().stream()
            .filter(id -> !advisor.waits(id) || advisor.behind(id, new HashSet<>()).contains(id))
            .sorted(Comparator.comparing(advisor::waits))
            .flatMap(id -> advisor.tree(id).stream());
    return Stream.concat(
            trees,
            sessions.stream()
                .filter(
                    session ->
                        session.state() == Session.State.PREPARED
                            && !advisor.waitersOf.containsKey(session.id()))
                .sorted(Comparator.comparingDouble(Session::seconds).reversed())
                .map(LockAdvisor::prepared))
        .toList();
  }

  private static Finding prepared(Session transaction) {
    String text =
        "transaction "
            + SessionText.describe(transaction)
            + ", keeps its locks and keeps old rows from being cleaned up";
    return new Finding(
        transaction.seconds() >= ActivityAdvisor.IDLE_SECONDS
            ? Finding.Severity.WARNING
            : transaction.seconds() > MOMENT_SECONDS
                ? Finding.Severity.NOTICE
                : Finding.Severity.INFO,
        text,
        "If its coordinator is gone, commit it or roll it back:\n" + transaction.stopCommand());
  }

  private boolean waits(String id) {
    return sessions.containsKey(id) && !sessions.get(id).blockedBy().isEmpty();
  }

  /** Adds the sessions that wait for this one, directly or through others. */
  private Set<String> behind(String id, Set<String> found) {
    for (Session waiter : waitersOf.getOrDefault(id, List.of())) {
      if (found.add(waiter.id())) {
        behind(waiter.id(), found);
      }
    }
    return found;
  }

  private Optional<Finding> tree(String rootId) {
    if (!placed.add(rootId)) {
      return Optional.empty();
    }
    List<String> lines = new ArrayList<>();
    addWaiters(rootId, "  ", lines);
    Session root = sessions.get(rootId);
    int blocked = Math.max(lines.size(), requireNonNull(waitersOf.get(rootId)).size());
    List<String> shown = Texts.some(lines, MOST_WAITERS_SHOWN, rest -> "  and " + rest + " more");
    String text =
        Texts.count(blocked, "session")
            + (blocked == 1 ? " waits" : " wait")
            + " for locks"
            + (waits(rootId) ? ", in a cycle" : "")
            + "\nroot blocker "
            + (root == null
                ? rootId + ", which this account cannot see, or a prepared transaction"
                : SessionText.describe(root))
            + part("\n", String.join("\n", shown));
    // Where the waiters' ages are hidden, the wait may be of any length.
    boolean lasting =
        (root != null
                && root.state() != Session.State.IDLE
                && Math.max(root.seconds(), root.transactionSeconds()) > MOMENT_SECONDS)
            || requireNonNull(waitersOf.get(rootId)).stream()
                .anyMatch(waiter -> waiter.seconds() > MOMENT_SECONDS || waiter.seconds() < 0);
    return Optional.of(
        new Finding(
            lasting ? Finding.Severity.CRITICAL : Finding.Severity.NOTICE,
            text,
            (lasting ? "Have" : "Busy servers have waits as short as this. Only if it lasts, have")
                + " its owner "
                + release(root)));
  }

  /** A backup's or an advisory lock belongs to no transaction, so a commit would not free it. */
  private static String release(@Nullable Session root) {
    if (root == null) {
      return "commit or roll back.";
    }
    boolean transaction = root.transactionSeconds() >= 0 || root.state() == Session.State.PREPARED;
    return (transaction ? "commit or roll back" : "release the lock")
        + part(
            transaction ? ", or end it, which undoes its work:\n" : ", or end it:\n",
            root.stopCommand())
        + (root.stopCommand().isEmpty() ? "." : "");
  }

  private void addWaiters(String blocker, String indent, List<String> lines) {
    List<Session> waiters =
        waitersOf.getOrDefault(blocker, List.of()).stream()
            .filter(waiter -> placed.add(waiter.id()))
            .toList();
    for (Session waiter : waiters) {
      lines.add(indent + SessionText.waiting(waiter));
      addWaiters(waiter.id(), indent + "  ", lines);
    }
  }
}
