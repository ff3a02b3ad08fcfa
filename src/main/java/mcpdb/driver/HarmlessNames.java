package mcpdb.driver;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/**
 * The names that a server has shown to be harmless within the last minute, with what it said of
 * each.
 */
public final class HarmlessNames<V> {
  private static final long REMEMBER_NANOS = TimeUnit.MINUTES.toNanos(1);

  private Map<String, V> names = new ConcurrentHashMap<>();
  private long since = System.nanoTime();

  /**
   * The map to ask and to add to. It is forgotten all at once, so that no verdict rests on an older
   * one.
   */
  public synchronized Map<String, V> current() {
    if (System.nanoTime() - since > REMEMBER_NANOS) {
      names = new ConcurrentHashMap<>();
      since = System.nanoTime();
    }
    return names;
  }
}
