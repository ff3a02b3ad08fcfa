package mcpdb.domain.health;

import java.util.List;

/**
 * Another client's connection or operation. Texts that do not apply are empty.
 *
 * @param seconds how long it has been in this state
 * @param transactionSeconds the age of its open transaction; negative without one
 * @param statement the running statement, or the last one
 * @param blockedBy the ids of the sessions that it waits for
 * @param waitsFor the kind of lock that it waits for and on what, or the engine's name for another
 *     wait
 * @param stopCommand how a person ends it
 */
public record Session(
    String id,
    String user,
    State state,
    double seconds,
    double transactionSeconds,
    String statement,
    List<String> blockedBy,
    String waitsFor,
    String stopCommand,
    String application,
    String host) {
  public Session(
      String id,
      String user,
      State state,
      double seconds,
      double transactionSeconds,
      String statement,
      List<String> blockedBy,
      String waitsFor,
      String stopCommand) {
    this(
        id,
        user,
        state,
        seconds,
        transactionSeconds,
        statement,
        blockedBy,
        waitsFor,
        stopCommand,
        "",
        "");
  }

  /** What the session is doing. */
  public enum State {
    RUNNING,
    IDLE_IN_TRANSACTION,
    IDLE,
    /** A transaction between the two phases of its commit, which has no client. */
    PREPARED
  }
}
