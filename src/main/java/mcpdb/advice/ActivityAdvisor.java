package mcpdb.advice;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import mcpdb.domain.health.Finding;
import mcpdb.domain.health.Period;
import mcpdb.domain.health.Session;
import mcpdb.domain.mask.Passwords;
import mcpdb.domain.text.Texts;

/** Findings about what sessions are doing, and whose they are. */
public final class ActivityAdvisor {
  private static final double LONG_SECONDS = 60;
  static final double IDLE_SECONDS = 10;
  private static final double NOTABLE_SECONDS = 3;

  /**
   * A pile-up is so many copies of one statement, or so many of any, that have each run for over a
   * second.
   */
  private static final int MANY_COPIES = 8;

  private static final int MANY_STATEMENTS = 20;
  private static final int MOST_GROUPS = 4;
  private static final int MOST_SESSIONS = 8;

  private ActivityAdvisor() {}

  public static List<Finding> advise(List<Session> all) {
    List<Session> sessions =
        all.stream()
            .filter(session -> session.state() != Session.State.PREPARED)
            .sorted(
                Comparator.comparingDouble(
                        (Session session) ->
                            Math.max(session.seconds(), session.transactionSeconds()))
                    .reversed())
            .toList();
    List<Session> running =
        sessions.stream().filter(session -> session.state() == Session.State.RUNNING).toList();
    List<Session> slow =
        running.stream()
            .filter(session -> session.seconds() > 1 && session.blockedBy().isEmpty())
            .toList();
    List<Finding> findings = new ArrayList<>();
    Set<Session> told = new HashSet<>();
    for (List<Session> copies : groups(slow, session -> StatementText.shape(session.statement()))) {
      if (copies.size() >= MANY_COPIES) {
        findings.add(pileUp(copies.size() + " copies of one statement", copies));
        told.addAll(copies);
      }
    }
    if (slow.size() - told.size() >= MANY_STATEMENTS) {
      findings.add(pileUp(slow.size() + " statements", slow));
      told.addAll(slow);
    }
    // Of sessions that do the same, the oldest stands for the rest.
    List<List<Session>> busy =
        groups(
            sessions.stream()
                .filter(session -> session.state() != Session.State.IDLE && !told.contains(session))
                .toList(),
            session ->
                session.state()
                    + " "
                    + session.blockedBy()
                    + StatementText.shape(session.statement()));
    findings.addAll(
        busy.stream()
            .map(ActivityAdvisor::oldest)
            .sorted(Comparator.comparing(Finding::severity))
            .limit(MOST_SESSIONS)
            .toList());
    if (busy.size() > MOST_SESSIONS) {
      findings.add(
          Finding.info("and " + (busy.size() - MOST_SESSIONS) + " more kinds of statement"));
    }
    if (sessions.size() > 1 || sessions.size() > busy.size()) {
      findings.add(
          Finding.info(
              Texts.count(sessions.size(), "other session")
                  + ": "
                  + tally(sessions, session -> Texts.label(session.state()))
                  + owners(sessions)
                  + waits(running)));
    }
    return findings;
  }

  /**
   * The sessions that were at work at both ends of a window, whose statements the counts may lack.
   */
  public static List<Finding> stillRunning(List<Session> start, List<Session> end, Period window) {
    Predicate<Session> works =
        session ->
            session.state() == Session.State.RUNNING
                && session.blockedBy().isEmpty()
                && !session.statement().isEmpty();
    Set<String> before = start.stream().filter(works).map(Session::id).collect(Collectors.toSet());
    return groups(
            end.stream()
                .filter(works)
                .filter(session -> before.contains(session.id()))
                .sorted(Comparator.comparingDouble(Session::seconds).reversed())
                .toList(),
            session -> StatementText.shape(session.statement()))
        .stream()
        .limit(MOST_GROUPS)
        .map(
            alike ->
                Finding.notice(
                    Texts.count(alike.size(), "session")
                        + " active at both ends of "
                        + window.text()
                        + " ("
                        + Texts.some(alike.stream().map(Session::id).toList(), MOST_SESSIONS)
                        + "), now in: "
                        + StatementText.brief(alike.get(0).statement(), 200)
                        + waits(alike),
                    "If slow_queries does not count it, it has not ended or keeps being cancelled. See its plan with explain_query."))
        .toList();
  }

  private static Finding pileUp(String what, List<Session> sessions) {
    Session first = sessions.get(0);
    return Finding.warning(
        what
            + " are running at once, the oldest for "
            + Texts.duration(first.seconds())
            + ": "
            + StatementText.brief(first.statement(), 200)
            + owners(sessions)
            + waits(sessions),
        "See its plan with explain_query."
            + Texts.part(" To end the oldest:\n", first.stopCommand()));
  }

  private static Finding oldest(List<Session> alike) {
    Session session = alike.get(0);
    boolean idle = session.state() == Session.State.IDLE_IN_TRANSACTION;
    String blockers = String.join(", ", session.blockedBy());
    String text =
        "session "
            + SessionText.describe(session)
            + (blockers.isEmpty()
                ? Texts.part(" · waits for ", idle ? "" : session.waitsFor())
                : " (blocked by " + blockers + ")")
            + (alike.size() > 1 ? " · and " + (alike.size() - 1) + " more like it" : "");
    String step =
        (idle
                ? "An open transaction keeps its locks, and keeps old rows from being cleaned up."
                : "See its plan with explain_query.")
            + Texts.part(" To end it:\n", session.stopCommand());
    if (!blockers.isEmpty()) {
      return Finding.info(text);
    }
    if (session.transactionSeconds() >= LONG_SECONDS
        || session.seconds() >= (idle ? IDLE_SECONDS : LONG_SECONDS)) {
      return Finding.warning(text, step);
    }
    return Math.max(session.seconds(), session.transactionSeconds()) >= NOTABLE_SECONDS
        ? Finding.notice(text, "")
        : Finding.info(text);
  }

  /** A line each for the commonest users, applications and hosts. */
  public static String owners(List<Session> sessions) {
    return Texts.part("\n  by user: ", tally(sessions, Session::user))
        + Texts.part("\n  by application: ", tally(sessions, Session::application))
        + Texts.part("\n  by host: ", tally(sessions, Session::host));
  }

  private static String waits(List<Session> running) {
    return Texts.part("\n  by wait: ", tally(running, Session::waitsFor));
  }

  private static String tally(List<Session> sessions, Function<Session, String> label) {
    return Texts.some(
        groups(sessions, label).stream()
            .filter(group -> !label.apply(group.get(0)).isEmpty())
            .sorted(Comparator.comparingInt(group -> -group.size()))
            .map(
                group ->
                    group.size()
                        + " × "
                        + Texts.brief(Passwords.mask(label.apply(group.get(0))), 60))
            .toList(),
        MOST_GROUPS);
  }

  private static List<List<Session>> groups(List<Session> sessions, Function<Session, String> key) {
    return List.copyOf(
        sessions.stream()
            .collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()))
            .values());
  }
}
