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
  /** What the session is doing. */
  public enum State {
    RUNNING,
    IDLE_IN_TRANSACTION,
    IDLE,
    /** A transaction between the two phases of its commit, which has no client. */
    PREPARED
  }

  public static Builder of(String id, State state, double seconds) {
    return new Builder(id, state, seconds);
  }

  /** Whatever is not set stays empty or unknown. */
  public static final class Builder {
    private final String id;
    private final State state;
    private final double seconds;
    private String user = "";
    private double transactionSeconds = -1;
    private String statement = "";
    private List<String> blockedBy = List.of();
    private String waitsFor = "";
    private String stopCommand = "";
    private String application = "";
    private String host = "";

    private Builder(String id, State state, double seconds) {
      this.id = id;
      this.state = state;
      this.seconds = seconds;
    }

    public Builder user(String value) {
      user = value;
      return this;
    }

    public Builder transactionSeconds(double value) {
      transactionSeconds = value;
      return this;
    }

    public Builder statement(String value) {
      statement = value;
      return this;
    }

    public Builder blockedBy(List<String> value) {
      blockedBy = value;
      return this;
    }

    public Builder waitsFor(String value) {
      waitsFor = value;
      return this;
    }

    public Builder stopCommand(String value) {
      stopCommand = value;
      return this;
    }

    public Builder application(String value) {
      application = value;
      return this;
    }

    public Builder host(String value) {
      host = value;
      return this;
    }

    public Session build() {
      return new Session(
          id,
          user,
          state,
          seconds,
          transactionSeconds,
          statement,
          blockedBy,
          waitsFor,
          stopCommand,
          application,
          host);
    }
  }
}
