package mcpdb.domain.catalog;

import java.util.HashMap;
import java.util.Map;

/**
 * Lets equal values share one instance. It forgets at a bound, so values that never repeat cost
 * nothing more.
 */
public final class Interner<T> {
  private static final int MOST = 50_000;
  private final Map<T, T> known = new HashMap<>();

  public T intern(T value) {
    if (known.size() == MOST) {
      known.clear();
    }
    return known.computeIfAbsent(value, same -> same);
  }
}
