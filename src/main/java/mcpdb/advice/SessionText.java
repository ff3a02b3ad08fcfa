package mcpdb.advice;

import static mcpdb.domain.text.Texts.part;

import mcpdb.domain.health.Session;
import mcpdb.domain.text.Texts;

/** Words one session. */
final class SessionText {
  private static final int STATEMENT_LENGTH = 160;

  private SessionText() {}

  static String waiting(Session waiter) {
    return who(waiter)
        + " waits"
        + age(waiter.seconds())
        + part(" for ", waiter.waitsFor())
        + statement(": ", waiter);
  }

  static String describe(Session session) {
    boolean running = session.state() == Session.State.RUNNING;
    String state =
        session.state() == Session.State.IDLE && session.seconds() < 0
            ? ""
            : ", " + Texts.label(session.state());
    return who(session)
        + state
        + age(session.seconds())
        + (session.transactionSeconds() < 0
                || (running && session.transactionSeconds() < session.seconds() + 1)
            ? ""
            : ", transaction open" + age(session.transactionSeconds()))
        + statement(running ? ": " : ", last statement: ", session);
  }

  private static String who(Session session) {
    return session.id() + (session.user().isEmpty() ? "" : " (user " + session.user() + ")");
  }

  private static String age(double seconds) {
    return seconds < 0 ? "" : " " + Texts.duration(seconds);
  }

  private static String statement(String lead, Session session) {
    return part(lead, StatementText.brief(session.statement(), STATEMENT_LENGTH));
  }
}
