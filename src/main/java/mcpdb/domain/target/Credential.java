package mcpdb.domain.target;

import java.util.Optional;

/** Where a password or key comes from. It is asked at each open, so it may change between two. */
public interface Credential {
  Secret current();

  /** The same, from a source that keeps one for each login. */
  default Secret current(ConnectionTarget login) {
    return current();
  }

  /** Whether it may be a token, which anyone who reads it can use. */
  default boolean mayBeToken() {
    return false;
  }

  /**
   * Told that a login was rejected, says whether another attempt would use another secret.
   *
   * @param attemptStart by {@link System#nanoTime}
   */
  default boolean renew(long attemptStart) {
    return false;
  }

  /** What the source itself is waiting for, if anything, in full sentences. */
  default Optional<String> delay() {
    return Optional.empty();
  }

  /** What to check after a rejected login. */
  default String advice() {
    return "Check the user and password (DB_PASSWORD, or DB_PASSWORD_<NAME> for a named profile).";
  }
}
