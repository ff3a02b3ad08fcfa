package mcpdb.testing;

import org.opentest4j.TestAbortedException;

/** What happens when a test's server or program cannot be had. */
public final class Unavailable {
  private Unavailable() {}

  /** Skips the test with the reason; in CI it fails. */
  public static RuntimeException because(String reason) {
    return "true".equals(System.getenv("CI"))
        ? new IllegalStateException(reason)
        : new TestAbortedException(reason);
  }
}
