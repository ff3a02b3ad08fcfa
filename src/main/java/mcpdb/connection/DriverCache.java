package mcpdb.connection;

import java.util.Iterator;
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

  public DriverCache(Function<ConnectionTarget, DatabaseDriver> opener) {
    this.opener = opener;
  }

  <T> T lend(ConnectionTarget target, Function<DatabaseDriver, T> borrower) {
    Entry entry = take(target);
    try {
      return borrower.apply(entry.driver);
    } finally {
      giveBack(entry);
    }
  }

  private synchronized Entry take(ConnectionTarget target) {
    Entry entry = entries.computeIfAbsent(target, key -> new Entry(opener.apply(key)));
    entry.borrowers++;
    evict();
    return entry;
  }

  private synchronized void giveBack(Entry entry) {
    entry.borrowers--;
    evict();
  }

  /**
   * One that is lent stays, or many calls over many databases would each open a pool of their own.
   */
  private void evict() {
    Iterator<Entry> oldestFirst = entries.values().iterator();
    for (int excess = entries.size() - CAPACITY; excess > 0; excess--) {
      Entry entry = oldestFirst.next();
      if (entry.borrowers == 0) {
        oldestFirst.remove();
        Threads.run(entry.driver::close);
      }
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
