package mcpdb.driver;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * The names that a server has shown to be harmless within the last minute, with what it said of
 * each.
 */
public final class HarmlessNames<V> {
  private static final long REMEMBER_NANOS = TimeUnit.MINUTES.toNanos(1);
  private static final long RENEW_NANOS = TimeUnit.SECONDS.toNanos(10);

  private record Verdict<V>(V value, long nanos) {}

  /** The oldest first. */
  private final Map<String, Verdict<V>> names = new LinkedHashMap<>();

  private final LongSupplier clock;

  public HarmlessNames() {
    this(System::nanoTime);
  }

  HarmlessNames(LongSupplier clock) {
    this.clock = clock;
  }

  public Optional<V> get(String name) {
    return verdict(name).map(Verdict::value);
  }

  /**
   * Whether a read should ask about the name again on the side, so that the next one need not wait
   * for that.
   */
  public boolean isAging(String name) {
    return verdict(name).filter(verdict -> age(verdict) > RENEW_NANOS).isPresent();
  }

  public synchronized void put(String name, V value) {
    forget(name);
    names.put(name, new Verdict<>(value, clock.getAsLong()));
  }

  public synchronized void forget(String name) {
    names.remove(name);
  }

  private synchronized Optional<Verdict<V>> verdict(String name) {
    for (Iterator<Verdict<V>> each = names.values().iterator();
        each.hasNext() && age(each.next()) > REMEMBER_NANOS; ) {
      each.remove();
    }
    return Optional.ofNullable(names.get(name));
  }

  private long age(Verdict<V> verdict) {
    return clock.getAsLong() - verdict.nanos();
  }
}
