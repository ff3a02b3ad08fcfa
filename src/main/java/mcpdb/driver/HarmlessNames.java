package mcpdb.driver;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** The names that a server has shown to be harmless within the last minute. */
public final class HarmlessNames {
  private static final long REMEMBER_NANOS = TimeUnit.MINUTES.toNanos(1);

  private Set<String> names = ConcurrentHashMap.newKeySet();
  private long since = System.nanoTime();

  /**
   * The set to ask and to add to. It is forgotten all at once, so that no verdict rests on an older
   * one.
   */
  public synchronized Set<String> current() {
    if (System.nanoTime() - since > REMEMBER_NANOS) {
      names = ConcurrentHashMap.newKeySet();
      since = System.nanoTime();
    }
    return names;
  }
}
