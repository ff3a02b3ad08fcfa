package mcpdb.connection;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.function.Function;
import mcpdb.domain.call.Threads;
import mcpdb.domain.target.ConnectionTarget;
import mcpdb.driver.DatabaseDriver;

/**
 * Lends drivers, and keeps the eight that were used last. An evicted driver closes once its last
 * borrower is done, and on another thread, since its server may not answer.
 */
public final class DriverCache implements AutoCloseable {
  static final int CAPACITY = 8;

  private static final class Entry {
    final DatabaseDriver driver;
    int borrowers;

    Entry(DatabaseDriver driver) {
      this.driver = driver;
    }
  }

  private final Function<ConnectionTarget, DatabaseDriver> opener;
  private final Map<ConnectionTarget, Entry> entries = new LinkedHashMap<>(16, 0.75f, true);

  /**
   * One of these is taken back if it is wanted again, or many calls over many databases would each
   * open a pool of their own.
   */
  private final Map<ConnectionTarget, Entry> evictedButLent = new HashMap<>();

  public DriverCache(Function<ConnectionTarget, DatabaseDriver> opener) {
    this.opener = opener;
  }

  <T> T lend(ConnectionTarget target, Function<DatabaseDriver, T> borrower) {

    Entry entry = take(target);
    try {
      return borrower.apply(entry.driver);
    } finally {
      giveBack(target, entry);
    }
  }

  private synchronized Entry take(ConnectionTarget target) {
    Entry entry = entries.get(target);
    if (entry == null) {
      entry =
          evictedButLent.containsKey(target)
              ? evictedButLent.remove(target)
              : new Entry(opener.apply(target));
      entries.put(target, entry);
      if (entries.size() > CAPACITY) {
        evict(entries.keySet().iterator().next());
      }
    }
    entry.borrowers++;
    return entry;
  }

  private synchronized void giveBack(ConnectionTarget target, Entry entry) {
    if (--entry.borrowers == 0
        && !evictedButLent.isEmpty()
        && evictedButLent.remove(target, entry)) {
      Threads.run(entry.driver::close);
    }
  }

  private void evict(ConnectionTarget target) {
    Entry entry = requireNonNull(entries.remove(target));
    if (entry.borrowers == 0) {
      Threads.run(entry.driver::close);
    } else {
      evictedButLent.put(target, entry);
    }
  }

  /** Says goodbye to the servers, for up to half a second. */
  @Override
  public void close() {
    List<? extends Future<?>> closing;
    synchronized (this) {
      closing =
          entries.values().stream()
              .map(entry -> Threads.WORKERS.submit(entry.driver::close))
              .toList();
      entries.clear();
    }
    Threads.await(500, () -> closing.stream().allMatch(Future::isDone));
  }
}
